#include "core/formats/map_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <opencv2/imgcodecs.hpp>

namespace astarscope::test {
namespace {

using namespace std::string_literals;

std::string encode(const std::string& extension, const cv::Mat& image)
{
    std::vector<std::uint8_t> bytes;
    cv::imencode(extension, image, bytes);
    return {bytes.begin(), bytes.end()};
}

OccupancyMap read(const std::string& bytes)
{
    return readMap(Sandbox().write("map", bytes)).map;
}

bool readsAs(const std::string& bytes, const std::vector<std::string>& rows)
{
    return read(bytes) == searchFromText(rows).map;
}

cv::Mat greyImageOf(const OccupancyMap& map)
{
    return cv::Mat(map.passableMask(), true).reshape(1, map.size.height) * 255;
}

} // namespace

class MapImageTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryFormatByItsContent()
    {
        const OccupancyMap map = generateMap(MapKind::Rooms, {61, 40}, 1);
        for (const char* extension : {".png", ".pgm", ".pbm", ".bmp", ".tiff", ".jpg"})
            QVERIFY2(read(encode(extension, greyImageOf(map))) == map, extension);
    }

    void theBrighterOfTwoValuesIsFree()
    {
        QVERIFY(readsAs("P5 2 1 255\n\0\1"s, {"#."}));
        QVERIFY(readsAs(encode(".png", cv::Mat_<std::uint16_t>({1, 2}, {200, 3})), {".#"}));
    }

    void otherImagesFollowTheRosThresholds()
    {
        QVERIFY(readsAs("P2\n# made by hand\n6 1 255\n0 89 90 205 206 254", {"##??.."}));
        QVERIFY(readsAs("P5 3 1 100\n\0\x32\x64"s, {"#?."}));
        QVERIFY(readsAs("P2 3 1 1000\n0 500 1000\n", {"#?."}));
        QVERIFY(readsAs("P2 2 1 255 255 255", {".."}));
    }

    void transparentIsUnknown()
    {
        const cv::Mat_<cv::Vec4b> image({1, 3}, {{0, 0, 0, 255}, {255, 255, 255, 255}, {0, 0, 0, 0}});
        QVERIFY(readsAs(encode(".png", image), {"#.?"}));
    }

    void whatIsWrittenReadsBack()
    {
        const Sandbox folder;
        const OccupancyMap map = searchFromText({"#.?", "..#"}).map;
        writeMapImage(folder / "map.png", map);
        QVERIFY(readMap(folder / "map.png").map == map);
    }

    void namesWhatIsWrong()
    {
        const auto errorOf = [](const std::string& bytes) {
            return messageOf<InputError>([&] { read(bytes); });
        };
        VERIFY_CONTAINS(errorOf(""), "map: the file is empty");
        VERIFY_CONTAINS(errorOf("hello"), "not a PNG");
        VERIFY_CONTAINS(errorOf("P5 9000 9000 255\n"), "past the limit");
        for (const char* extension : {".png", ".pgm", ".bmp", ".tiff", ".jpg"}) {
            const std::string whole = encode(extension, greyImageOf(generateMap(MapKind::Maze, {80, 80}, 1)));
            VERIFY_CONTAINS(errorOf(whole.substr(0, whole.size() * 2 / 3)), "cut off");
        }
        const Sandbox folder;
        VERIFY_CONTAINS(messageOf<FileError>([&] { readMap(folder / "absent.png"); }), "No such file");
        VERIFY_CONTAINS(messageOf<FileError>([&] { readMap(folder / ""); }), "it is a folder");
    }
};

static const bool registered = registerSuite<MapImageTest>();

} // namespace astarscope::test

#include "map_image_test.moc"
