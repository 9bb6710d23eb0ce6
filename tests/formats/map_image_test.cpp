#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

namespace astarscope::test {
namespace {

using namespace std::string_literals;

std::string encode(const std::string& extension, const cv::Mat& image, const std::vector<int>& settings = {})
{
    std::vector<std::uint8_t> bytes;
    cv::imencode(extension, image, bytes, settings);
    return {bytes.begin(), bytes.end()};
}

cv::Mat greyImageOf(const OccupancyMap& map)
{
    return cv::Mat(map.passableMask(), true).reshape(1, map.size.height) * 255;
}

/// One uncompressed row. The photometric value is 0 if zero is white, and 1 if it is black.
std::string greyTiff(int width, int bits, int channels, int photometric, const std::string& pixels)
{
    const auto shorts = [](std::initializer_list<int> values) {
        std::string bytes;
        for (const int value : values)
            bytes += {static_cast<char>(value), static_cast<char>(value >> 8)};
        return bytes;
    };
    constexpr int pixelOffset = 8 + 2 + 8 * 12 + 4;
    std::string file = "II" + shorts({42, 8, 0, 8});
    for (const auto& [tag, value] : std::map<int, int>{{256, width},
                                                       {257, 1},
                                                       {258, bits},
                                                       {262, photometric},
                                                       {273, pixelOffset},
                                                       {277, channels},
                                                       {278, 1},
                                                       {279, std::ssize(pixels)}})
        file += shorts({tag, 3, 1, 0, value, 0});
    return file + shorts({0, 0}) + pixels;
}

std::string exifOf(int orientation)
{
    return "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0"s + static_cast<char>(orientation) +
           std::string(6, '\0');
}

std::string mazeAs(const char* extension)
{
    return encode(extension, greyImageOf(generateMap(MapKind::Maze, {80, 80}, 1)));
}

} // namespace

class MapImageTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryFormatByItsContent()
    {
        const OccupancyMap map = generateMap(MapKind::Rooms, {61, 40}, 1);
        for (const char* extension : {".png", ".pgm", ".pbm", ".bmp", ".tiff", ".jpg", ".webp"})
            QVERIFY2(readSample("map", encode(extension, greyImageOf(map))).map == map, extension);
    }

    void theBrighterOfTwoValuesIsFree()
    {
        QCOMPARE(cellsOf("a", "P5 2 1 255\n\0\1"s), "#.");
        QCOMPARE(cellsOf("a", "P5 2 1 255\n\1\1"s), "..");
        for (const char* extension : {".png", ".tiff", ".pgm"})
            QCOMPARE(cellsOf("a", encode(extension, cv::Mat_<std::uint16_t>({1, 2}, {200, 3}))), ".#");
    }

    void theSaversGreyIsUnknownBesideOneOther()
    {
        QCOMPARE(cellsOf("a", "P2 2 1 255 205 0"), "?#");
        QCOMPARE(cellsOf("a", "P2 2 1 255 205 254"), "?.");
        QCOMPARE(cellsOf("a", "P2 2 1 255 205 100"), ".#");
        QCOMPARE(cellsOf("a", "P2 2 1 255 205 0", {.values = Values::Mask}), ".#");
    }

    void anImageMayHoldOtherValuesThanGreys()
    {
        QCOMPARE(cellsOf("a", "P2 4 1 255 0 30 100 255", {.values = Values::Ros}), ".~#?");
        QCOMPARE(cellsOf("a", "P2 3 1 255 0 128 255", {.values = Values::Occupancy}), ".?#");
    }

    void turnsAnImageAsItsExifSays()
    {
        const std::array upright{"#../...",  "..#/...",  ".../..#",  ".../#..",
                                 "#./../..", ".#/../..", "../../.#", "../../#."};
        for (int orientation = 1; orientation <= 8; ++orientation) {
            const PngSample png{{3, 2}, 1, 0, "\0\x60\0\xe0"s, {{"eXIf", exifOf(orientation)}}};
            QCOMPARE(cellsOf("a", png.bytes()), upright.at(orientation - 1));
        }
        const std::string exif = "Exif\0\0"s + exifOf(6);
        const std::string jpeg = encode(".jpg", greyImageOf(searchFromText({"#..", "..."}).map))
                                     .insert(2, "\xff\xe1\0"s + static_cast<char>(exif.size() + 2) + exif);
        QCOMPARE(cellsOf("a", jpeg), upright[5]);
        VERIFY_CONTAINS(readSample("a", jpeg).format.c_str(), "turned as its EXIF says");
    }

    void readsATiffOfFloats()
    {
        const auto tiffOf = [](const std::vector<float>& row) {
            return encode(".tiff", cv::Mat(row).reshape(1, 1));
        };
        QCOMPARE(cellsOf("a", tiffOf({0, 0.5, 1})), "#?.");
        QCOMPARE(cellsOf("a", tiffOf({0, 205, 254})), "#?.");
        QCOMPARE(cellsOf("a", tiffOf({0, NAN, 1})), "#?.");
        for (const float foreign : {-9999.0F, 1200.0F, INFINITY})
            VERIFY_CONTAINS(errorOf("a", tiffOf({0, foreign})), "not brightnesses");
    }

    void warnsOfAColourPicture()
    {
        cv::Mat photo(16, 16, CV_8UC3);
        cv::RNG(1).fill(photo, cv::RNG::UNIFORM, 0, 256);
        VERIFY_CONTAINS(warningsOf(readSample("a", encode(".png", photo))),
                        "colour picture, not an occupancy map");
        QCOMPARE(warningsOf(readSample("a", encode(".png", photo), {.values = Values::Grey})), "");

        photo.rowRange(2, 16) = cv::Scalar(255, 250, 245); // A plan with a coloured title is still a map.
        QCOMPARE(warningsOf(readSample("a", encode(".png", photo))), "");
    }

    void otherImagesFollowTheRosThresholds()
    {
        QCOMPARE(cellsOf("a", "P2 6 1 255\n0 89 90 205 206 254"), "##??..");
        QCOMPARE(cellsOf("a", "P2 2 1 255 255 255"), "..");
        QCOMPARE(cellsOf("a", "P3 4 1 255  255 0 0  0 255 0  0 0 255  255 255 0"), "#?#.");
    }

    void theLargestValueOfAPgmIsWhite()
    {
        QCOMPARE(cellsOf("a", "P5 3 1 100\n\0\x32\x64"s), "#?.");
        QCOMPARE(cellsOf("a", "P2 3 1 100\n0 50 100"), "#?.");
        QCOMPARE(cellsOf("a", "P2 3 1 1000\n0 500 1000\n"), "#?.");
        QCOMPARE(cellsOf("a", "P5 3 1 1000\n\0\0\1\xf4\3\xe8"s), "#?.");
    }

    void readsNetpbmAsPeopleWriteIt()
    {
        QCOMPARE(cellsOf("a", "P5\n# CREATOR: map_saver 0.050 m/pix\n3 1\n255\n\0\xcd\xfe"s), "#?.");
        QCOMPARE(cellsOf("a", "P5\r\n3 1\r\n255\r\n\0\xcd\xfe"s), "#?.");
        QCOMPARE(cellsOf("a", "P5 3 1 255\r\n\xcd\xfe"s), "#?."); // Here the line feed is the first pixel.
        QCOMPARE(cellsOf("a", "P1 3 2\n100\n0 0 1"), "#../..#");
        for (const auto& [way, text] : waysToSave("P2\n# a comment\n3 2\n9\n0 5 9\n9 9 0\n"))
            QVERIFY2(cellsOf("a", text) == "#?./..#", way);
    }

    void readsEveryKindOfPng()
    {
        const std::string whiteThenBlack = "\xff\xff\xff\0\0\0"s;
        QCOMPARE(cellsOf("a", PngSample{{3, 1}, 8, 3, "\0\0\1\0"s, {{"PLTE", whiteThenBlack}}}.bytes()),
                 ".#.");
        QCOMPARE(cellsOf("a", PngSample{{3, 1}, 1, 0, "\0\x60"s}.bytes()), "#..");
        QCOMPARE(
            cellsOf("a",
                    PngSample{.size = {2, 2}, .rows = "\0\0\0\xff\0\xff\xff"s, .isInterlaced = true}.bytes()),
            "#./..");
    }

    void readsEveryKindOfGreyTiff()
    {
        QCOMPARE(cellsOf("a", greyTiff(2, 8, 1, 0, "\0\xff"s)), ".#");
        QCOMPARE(cellsOf("a", greyTiff(2, 16, 1, 0, "\0\0\xff\xff"s)), ".#");
        QCOMPARE(cellsOf("a", greyTiff(3, 1, 1, 1, "\x60")), "#..");
        QCOMPARE(cellsOf("a", greyTiff(3, 8, 2, 1, "\0\xff\xff\xff\xff\0"s)), "#.?");
        VERIFY_CONTAINS(errorOf("a", greyTiff(9, 8, 1, 1, "abc")), "fewer pixels than the 9x1");
        VERIFY_CONTAINS(errorOf("a", greyTiff(1, 8, 1, 1, "abc")), "more pixels than the 1x1");
        VERIFY_CONTAINS(errorOf("a", greyTiff(1, 32, 1, 1, "abcd")), "16 bits");
    }

    void transparentIsUnknown()
    {
        const cv::Mat_<cv::Vec4b> image({1, 3}, {{0, 0, 0, 255}, {255, 255, 255, 255}, {0, 0, 0, 0}});
        QCOMPARE(cellsOf("a", encode(".png", image)), "#.?");
        QCOMPARE(cellsOf("a", encode(".tiff", image)), "#.?");
        QCOMPARE(cellsOf("a", PngSample{{3, 1}, 8, 4, "\0\0\xff\xff\xff\xff\xfe"s}.bytes()), "#.?");
        QCOMPARE(cellsOf("a", PngSample{{3, 1}, 2, 0, "\0\x34"s, {{"tRNS", "\0\1"s}}}.bytes()), "#.?");
        QCOMPARE(
            cellsOf(
                "a",
                PngSample{{3, 1}, 8, 3, "\0\1\2\0"s, {{"PLTE", "\0\0\0\0\0\0\xff\xff\xff"s}, {"tRNS", "\0"s}}}
                    .bytes()),
            "#.?");
    }

    void noiseInAJpegClosesNoDoor()
    {
        // Thin walls with doors of one cell, where the noise is strongest.
        OccupancyMap map({100, 70}, Cell::Free);
        for (std::int32_t index = 0; index < map.size.cells(); ++index) {
            const Point cell = map.size.pointAt(index);
            if ((cell.x % 11 == 5 && cell.y % 13 != 0) || (cell.y % 13 == 6 && cell.x % 11 != 0))
                map[cell] = Cell::Occupied;
        }
        const auto readAt = [&](int quality) {
            return readSample("a", encode(".jpg", greyImageOf(map), {cv::IMWRITE_JPEG_QUALITY, quality}));
        };
        for (const int quality : {50, 75, 95}) {
            QVERIFY2(readAt(quality).map == map, qPrintable(QString::number(quality)));
            QVERIFY2(readAt(quality).warnings.empty(), qPrintable(QString::number(quality)));
        }
        VERIFY_CONTAINS(warningsOf(readAt(20)),
                        "check its thin walls"); // By then some doors are darker than walls.
    }

    void aJpegKeepsItsRealGreys()
    {
        cv::Mat image = greyImageOf(generateMap(MapKind::Rooms, {64, 64}, 1));
        image.rowRange(0, 16) = 150;
        const MapReading reading = readSample("a", encode(".jpg", image));
        QCOMPARE(reading.map.count(Cell::Unknown), 16 * 64);
        VERIFY_CONTAINS(warningsOf(reading), "--threshold");
    }

    void whatIsWrittenReadsBack()
    {
        const Sandbox folder;
        for (const char* row : {"#.?", "#?#", "?..", "??.", "???", "..."}) {
            writeMapImage(folder / "map.png", searchFromText({row}).map);
            QCOMPARE(drawn(readMap(folder / "map.png").map), row);
        }
    }

    void namesWhatIsWrong()
    {
        VERIFY_CONTAINS(errorOf("map", ""), "map: the file is empty");
        VERIFY_CONTAINS(errorOf("map", "GIF89a\1\0\1\0"s), "save it as a PNG");
        VERIFY_CONTAINS(errorOf("map", "hello"), "not a PNG");
        VERIFY_CONTAINS(errorOf("map.png", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
        VERIFY_CONTAINS(errorOf("map", "P2 2 1 255\n0 0.5"), "'.5' where a whole number belongs");
        for (const char* extension : {".png", ".pgm", ".bmp", ".tiff", ".jpg", ".webp"}) {
            const std::string whole = mazeAs(extension);
            VERIFY_CONTAINS(errorOf("map", whole.substr(0, whole.size() * 2 / 3)), "cut off");
        }
        const Sandbox folder;
        VERIFY_CONTAINS(messageOf<FileError>([&] { readMap(folder / "absent.png"); }), "No such file");
        VERIFY_CONTAINS(messageOf<FileError>([&] { readMap(folder / ""); }), "it is a folder");
    }

    void refusesAHeaderThatLies()
    {
        VERIFY_CONTAINS(errorOf("a", "P5 9000 9000 255\n"), "past the limit of 64,000,000 cells");
        VERIFY_CONTAINS(errorOf("a", PngSample{{8001, 8000}, 8, 0, "\0\0"s}.bytes()), "past the limit");
        VERIFY_CONTAINS(errorOf("a", "P5 8000 8000 255\nabc"), "fewer pixels than the 8000x8000");
        VERIFY_CONTAINS(errorOf("a", "P5 2 2 255\nabcdefghi"), "more pixels than the 2x2");
        VERIFY_CONTAINS(errorOf("a", "P2 2 1 1\n0 1 1"), "more pixels");
        VERIFY_CONTAINS(errorOf("a", PngSample{{8000, 8000}, 8, 0, "\0\0"s}.bytes()), "fewer pixels");
        VERIFY_CONTAINS(errorOf("a", PngSample{{2, 2}, 8, 0, std::string(1 << 20, '\0')}.bytes()),
                        "more pixels");

        std::string bmp = mazeAs(".bmp");
        bmp[22] = 81;
        VERIFY_CONTAINS(errorOf("a", bmp), "fewer pixels than the 80x81");
        bmp[22] = 79;
        VERIFY_CONTAINS(errorOf("a", bmp), "more pixels than the 80x79");

        std::string jpeg = mazeAs(".jpg");
        VERIFY_CONTAINS(errorOf("a", jpeg.substr(0, jpeg.size() / 2) + "\xff\xd9"), "cut off");
        char& rows = jpeg[jpeg.find("\xff\xc0") + 6];
        rows = 120;
        VERIFY_CONTAINS(errorOf("a", jpeg), "fewer pixels than the 80x120");
        rows = 40;
        VERIFY_CONTAINS(errorOf("a", jpeg), "more pixels than the 80x40");
    }
};

static const bool registered = registerSuite<MapImageTest>();

} // namespace astarscope::test

#include "map_image_test.moc"
