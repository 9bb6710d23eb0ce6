#include "core/formats/path_csv.h"
#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QScopeGuard>

#include <locale>

namespace astarscope::test {
namespace {

using namespace std::string_literals;
using Keys = std::map<std::string, std::string>;

/// A key with an empty value is left out.
std::string yamlWith(Keys keys)
{
    keys.merge(Keys{{"image", "a.pgm"},
                    {"resolution", "0.5"},
                    {"origin", "[-1.0, 2.0, 0.0]"},
                    {"negate", "0"},
                    {"occupied_thresh", "0.65"},
                    {"free_thresh", "0.196"}});
    std::string text;
    for (const auto& [key, value] : keys) {
        if (!value.empty())
            text.append(key).append(": ").append(value).append("\n");
    }
    return text;
}

constexpr std::string_view greys = "P2 6 1 255\n0 50 100 150 205 254";

MapReading readWith(const Keys& keys, std::string_view image = greys, const MapOptions& options = {})
{
    const Sandbox folder;
    folder.write("a.pgm", image);
    return readMap(folder.write("a.yaml", yamlWith(keys)), options);
}

} // namespace

class RosMapTest : public QObject {
    Q_OBJECT

private slots:
    void readsEachMode()
    {
        QCOMPARE(drawn(readWith({}).map), "##???.");
        QCOMPARE(warningsOf(readWith({})), "");
        QCOMPARE(drawn(readWith({{"mode", "Scale"}}).map), "##~~..");
        QCOMPARE(drawn(readWith({{"mode", "raw"}}).map), ".~#???");
        QCOMPARE(drawn(readWith({}, "P2 2 1 255 0 1").map), "##"); // Two values are no mask here.
    }

    void negatesAllButRaw()
    {
        for (const char* yes : {"1", "true", "True"})
            QCOMPARE(drawn(readWith({{"negate", yes}}).map), ".???##");
        QCOMPARE(drawn(readWith({{"negate", "false"}}).map), "##???.");
        QCOMPARE(drawn(readWith({{"negate", "1"}, {"mode", "raw"}}).map), ".~#???");
    }

    void thresholdsAreInclusiveAndFreeWins()
    {
        QCOMPARE(
            drawn(readWith({{"occupied_thresh", "1.0"}, {"free_thresh", "0"}}, "P2 3 1 255 0 1 255").map),
            "#?.");
        QCOMPARE(drawn(readWith({{"occupied_thresh", "0.1"}, {"free_thresh", "0.7"}}).map), "##....");
        QCOMPARE(drawn(readWith({}, greys, {.threshold = 0.5}).map), "###...");
    }

    void alphaIsNotAveragedIn()
    {
        const std::string rgba = PngSample{{3, 1}, 8, 6, "\0\0\0\0\xff\xff\xff\xff\xff\0\0\0\xfe"s}.bytes();
        QCOMPARE(drawn(readWith({{"occupied_thresh", "0.9"}}, rgba).map), "#.?");
        QCOMPARE(drawn(readWith({{"mode", "scale"}}, rgba).map), "#.?");
        QCOMPARE(drawn(readWith({{"mode", "raw"}}, rgba).map), ".?.");
    }

    void warnsWhenTheUnknownGreyIsFree()
    {
        const MapReading reading = readWith({{"free_thresh", "0.25"}});
        QCOMPARE(drawn(reading.map), "##??..");
        VERIFY_CONTAINS(warningsOf(reading), "free_thresh of 0.25 turns 1 cell of grey 205");
        QCOMPARE(warningsOf(readWith({{"free_thresh", "0.25"}}, "P2 2 1 255 0 254")), "");
    }

    void findsTheImage()
    {
        const Sandbox folder;
        create_directory(folder / "maps");
        folder.write("maps/a.pgm", greys);
        const auto read = [&](const std::string& image) {
            return readMap(folder.write("maps/a.yaml", yamlWith({{"image", image}})));
        };
        for (const std::string& image : {"../maps/a.pgm"s, "\"./a.pgm\""s, (folder / "maps/a.pgm").string()})
            QCOMPARE(warningsOf(read(image)), "");
        for (const char* image : {"maps/a.pgm", "~/a.pgm", "/home/robot/a.pgm", "C:\\maps\\a.pgm"}) {
            QCOMPARE(drawn(read(image).map), "##???.");
            VERIFY_CONTAINS(warningsOf(read(image)), "maps/a.pgm was read instead");
        }
        VERIFY_CONTAINS(messageOf<InputError>([&] { read("b.pgm"); }), "its image is missing");
    }

    void anImageHintsAtItsYaml()
    {
        const Sandbox folder;
        const auto image = folder.write("a.pgm", greys);
        folder.write("b.pgm", greys);
        folder.write("a.yaml", yamlWith({{"image", "b.pgm"}}));
        QCOMPARE(warningsOf(readMap(image)), "");
        folder.write("office.yml", yamlWith({}));
        VERIFY_CONTAINS(warningsOf(readMap(image)), "office.yml names this image");
    }

    void placesCellsInTheWorld()
    {
        constexpr std::string_view image = "P2 4 2 1  1 1 1 1  1 1 1 1";
        const WorldFrame frame = readWith({}, image).frame.value();
        QVERIFY(frame.centreOf({0, 1}) == (Metres{-0.75, 2.25}));
        QVERIFY(frame.cellAt({0.9, 2.6}) == (Point{3, 0}));
        QVERIFY(frame.cellAt({-1.01, 2}) == (Point{-1, 1}));
        QVERIFY(!frame.size.contains(frame.cellAt({1e300, -1e300})));
        QCOMPARE(encodePathCsv(std::array{Point{0, 1}, Point{1, 0}}, frame),
                 "x,y,x_m,y_m\n0,1,-0.750000,2.250000\n1,0,-0.250000,2.750000\n");

        const WorldFrame turned = readWith({{"origin", "[10, 20, 1.5707963267948966]"}}, image).frame.value();
        QCOMPARE(turned.centreOf({3, 1}).x, 9.75);
        QCOMPARE(turned.centreOf({3, 1}).y, 21.75);
        QVERIFY(turned.cellAt({9.3, 20.6}) == (Point{1, 0}));

        const WorldFrame coarse = readWith({}, image, {.resize = GridSize{2, 2}}).frame.value();
        QVERIFY(coarse.centreOf({1, 0}) == (Metres{0.5, 2.75}));
        QCOMPARE(coarse.lengthOf(std::array{Point{0, 0}, Point{1, 0}, Point{1, 1}}), 1.5);
    }

    void aYawThatIsNoNumberIsZero()
    {
        for (const char* origin : {"[1, 2, -nan]", "[1, 2, nan]", "[1, 2, .NaN]"}) {
            const MapReading reading = readWith({{"origin", origin}});
            QVERIFY(reading.frame->yaw == 0);
            VERIFY_CONTAINS(warningsOf(reading), "which is taken as 0");
        }
    }

    void readsAlikeHoweverItIsSavedAndInAnyLocale()
    {
        struct DecimalComma : std::numpunct<char> {
            char do_decimal_point() const override { return ','; }
            char do_thousands_sep() const override { return '.'; }
            std::string do_grouping() const override { return "\3"; }
        };
        const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
        const auto restore = qScopeGuard([&] { std::locale::global(before); });

        const Sandbox folder;
        folder.write("büro_地図🤖.PGM", greys);
        for (const auto& [way, text] : waysToSave(yamlWith({{"image", "büro_地図🤖.PGM"}}))) {
            const MapReading reading = readMap(folder.write("BÜRO.YAML", text));
            QVERIFY2(drawn(reading.map) == "##???.", way);
            QVERIFY2(reading.frame == readWith({}).frame, way);
            QVERIFY2(reading.frame->cell.x == 0.5, way);
        }
    }

    void namesTheKeyThatIsWrong()
    {
        const auto errorWith = [](const std::string& key, const std::string& value) {
            return messageOf<InputError>([&] { readWith({{key, value}}); });
        };
        for (const char* key : {"image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh"})
            VERIFY_CONTAINS(errorWith(key, ""), QString("it has no ") + key);
        VERIFY_CONTAINS(errorWith("resolution", "0,05"), "resolution, '0,05', is not a number");
        VERIFY_CONTAINS(errorWith("resolution", "0"), "not above 0");
        VERIFY_CONTAINS(errorWith("origin", "[1, 2]"), "not three numbers");
        VERIFY_CONTAINS(errorWith("origin", "[1, 2"), "not valid YAML");
        VERIFY_CONTAINS(errorWith("origin", std::string(20'000, '[')), "not valid YAML");
        VERIFY_CONTAINS(errorWith("mode", "binary"), "not trinary, scale or raw");
        VERIFY_CONTAINS(errorWith("negate", "maybe"), "not 0, 1, true or false");
        VERIFY_CONTAINS(messageOf<InputError>([] { readWith({}, "P5 2 2 255\n1"); }),
                        "a.pgm: the PGM image is cut off");
    }
};

static const bool registered = registerSuite<RosMapTest>();

} // namespace astarscope::test

#include "ros_map_test.moc"
