#include "core/formats/arrays/cell_values.h"
#include "core/formats/arrays/npz.h"
#include "core/formats/dataset_file.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/images/picture_file.h"
#include "core/maps/demonstration.h"
#include "core/maps/terrain.h"
#include "core/planners/solving/tasks.h"
#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

using namespace std::string_literals;
using Bytes = std::vector<std::uint8_t>;
using Cells = std::vector<std::int32_t>;

QString notesOf(const std::vector<std::string>& notes)
{
    QStringList lines;
    for (const std::string& note : notes)
        lines << note.c_str();
    return lines.join('\n');
}

/// A folder with a picture of 8x6 pixels, and a row for it that starts at 0,0 and ends at 3,2.
struct OneRow : Sandbox {
    OneRow()
    {
        create_directory(*this / "train");
        write("train/a.png", encodePng(*paintTerrain({4, 3}, 2, 1).picture));
    }

    Dataset read(const std::string& target, std::string_view content, const MapOptions& options = {.tile = 2},
                 Moves moves = Moves::Moore) const
    {
        write("train/" + target, content);
        write("train/problems.csv", "picture,start_x,start_y,goal_x,goal_y,target\na.png,0,0,3,2," + target);
        return readDataset(*this / "", moves, options);
    }

    Cells cellsOf(const std::string& target, std::string_view content, Moves moves = Moves::Moore) const
    {
        return read(target, content, {.tile = 2}, moves).train.at(0).demonstration;
    }

    QString errorOf(const std::string& target, std::string_view content, int tile = 2) const
    {
        return messageOf<InputError>([&] { read(target, content, {.tile = tile}); });
    }
};

/// Two pictures of 6x6 pixels on grids of 2x2. The second path has a hole for a start.
void writeWarcraftSplit(const Sandbox& folder, const std::string& split)
{
    Bytes pixels(2 * 6 * 6 * 3);
    std::ranges::generate(pixels, [next = 0]() mutable { return next++; });
    folder.write(split + "_maps.npy", NpyArray({2, 6, 6, 3}, pixels).content());
    folder.write(split + "_shortest_paths.npy", NpyArray({2, 2, 2}, Bytes{1, 0, 0, 1, 0, 1, 0, 1}).content());
    const std::string halves = "\x66\x3a\xcd\x3c\x9a\x48\x4d\x45"s; // 0.8, 1.2, 9.2 and 5.3.
    folder.write(split + "_vertex_weights.npy", npy("<f2", "(2, 2, 2)", halves + halves));
}

std::string droneSample(const Bytes& start = {1, 0, 0, 0})
{
    return encodeNpz({{"image", {{2, 2, 3}, Bytes{9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 1, 2}}},
                      {"start_image", {{2, 2}, start}},
                      {"goal_image", {{2, 2}, Bytes{0, 0, 0, 1}}},
                      {"traj_image", {{2, 2}, Bytes{1, 1, 0, 1}}},
                      {"length_ratio", {{1}, std::vector{1.0}}}});
}

} // namespace

class PictureDataTest : public QObject {
    Q_OBJECT

private slots:
    void gradedCellsCostWhatTheirGradeSays()
    {
        const MapOptions tenfold{.values = Values::Ros, .gradedCost = 10};
        const MapReading grid = readSample("grid.csv", "0,20,50,100", tenfold);
        QCOMPARE(drawn(grid.map), ".~~#");
        QCOMPARE(grid.map.costs, (std::vector<float>{1, 3, 6, 1}));
        QCOMPARE(warningsOf(grid), "");
        QCOMPARE(readSample("grid.pgm", "P2 4 1 255 0 20 50 100", tenfold).map.costs, grid.map.costs);

        const MapReading flat = readSample("grid.csv", "0,20,50,100", {.values = Values::Ros});
        QVERIFY(flat.map.costs.empty());
        VERIFY_CONTAINS(warningsOf(flat), "--graded-cost");
        VERIFY_CONTAINS(warningsOf(readSample("grid.csv", "0,1", {.gradedCost = 1})), "has no effect");

        MapOptions halved = tenfold;
        halved.resize = {2, 1};
        QCOMPARE(readSample("grid.csv", "0,20,50,0", halved).map.costs, (std::vector<float>{3, 6}));
    }

    void aRosMapIsGradedInBothItsModes()
    {
        const Sandbox folder;
        const auto costsIn = [&](const std::string& mode, const std::string& greys) {
            folder.write("a.pgm", "P2 3 1 255 " + greys);
            const std::string yaml = "image: a.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
                                     "occupied_thresh: 0.8\nfree_thresh: 0\nmode: ";
            return readMap(folder.write("a.yaml", yaml + mode), {.gradedCost = 4}).map.costs;
        };
        QCOMPARE(costsIn("raw", "0 25 50"), (std::vector<float>{1, 2, 3}));
        QCOMPARE(costsIn("scale", "255 204 153"), (std::vector<float>{1, 2, 3}));
    }

    void costsComeInAnyFormatOfNumbers()
    {
        const Sandbox folder;
        const OccupancyMap map({3, 2}, Cell::Free);
        const std::vector<float> costs{1, 2, 3, 40, 0, 200};
        const NpyArray array({2, 3}, costs);
        const auto read = [&](const std::string& name, std::string_view content) {
            return readCostMap(folder.write(name, content), map);
        };
        QCOMPARE(read("a.npy", array.content()), costs);
        QCOMPARE(read("a.npz", encodeNpz({{"map", {{1}, Bytes{1}}}, {"costs", array}})), costs);
        QCOMPARE(read("a.png", encodeGreyPng(map.size, {1, 2, 3, 40, 0, 200})), costs);
        QCOMPARE(read("a.pgm", "P2 3 2 1000 1 2 3 40 0 200"), costs);
        QCOMPARE(read("b.pgm", "P2 3 2 200 1 2 3 40 0 200"), costs);
        for (const auto& [way, text] : waysToSave("1,2,3\n40,0,200\n"))
            QVERIFY2(read("a.csv", text) == costs, way);

        const auto errorIn = [&](const std::string& name, std::string_view content) {
            return messageOf<InputError>([&] { read(name, content); });
        };
        VERIFY_CONTAINS(errorIn("a.png", encodePng(*paintTerrain(map.size, 1, 1).picture)), "is in colour");
        VERIFY_CONTAINS(errorIn("a.npz", encodeNpz({{"a", array}, {"b", array}})), "named like costs");
        VERIFY_CONTAINS(errorIn("a.csv", "1,2\n3,4\n"), "(2, 2)");
        VERIFY_CONTAINS(errorIn("a.csv", "1,2,3\n4,-5,6\n"), "1,1");
    }

    void aPictureKeepsItsColours()
    {
        const Sandbox folder;
        const Picture picture{{2, 1}, {255, 0, 10, 1, 2, 3}};
        const PngSample png{.size = {2, 1}, .colourType = 2, .rows = "\0\xff\0\x0a\1\2\3"s};
        QVERIFY(*readPictures(folder.write("a.png", png.bytes())).at(0) == picture);
        QVERIFY(*readPictures(folder.write("b.png", encodePng(picture))).at(0) == picture);
        QVERIFY(*readPictures(folder.write("c.npy", NpyArray({1, 2, 3}, picture.rgb).content())).at(0) ==
                picture);
        QCOMPARE(readPictures(folder.write("d.pgm", "P2 1 1 1000 1000")).at(0)->rgb, (Bytes{255, 255, 255}));
        VERIFY_CONTAINS(errorOf("a.png", png.bytes(), {.tile = 2}), "a picture of 2x1 does not fit");
    }

    void aTargetIsAListOfPointsOrADrawing()
    {
        const OneRow folder;
        const Cells path{0, 5, 10, 11};
        for (const auto& [way, text] : waysToSave("x,y\n0,0\n1,1\n2,2\n3,2\n"))
            QVERIFY2(folder.cellsOf("path.csv", text) == path, way);
        QCOMPARE(folder.cellsOf("path.csv", "y,x\n0,0\n1,1\n2,2\n2,3\n"), path);
        QCOMPARE(folder.cellsOf("path.pgm", "P2 4 3 1  1 0 0 0  0 1 0 0  0 0 1 1"), path);
        QCOMPARE(folder.cellsOf("path.csv", "1,0,0,0\n0,1,0,0\n0,0,1,1\n"), path);

        const Dataset gaps = folder.read("path.csv", "x,y\n0,0\n2,2\n3,2\n");
        QCOMPARE(gaps.train.at(0).demonstration, path);
        VERIFY_CONTAINS(notesOf(gaps.warnings), "closed by straight lines");
        QCOMPARE(folder.cellsOf("path.csv", "x,y\n0,0\n3,2\n", Moves::Four).size(), 6U);
    }

    void aDrawnTargetStatesTheGrid()
    {
        const Dataset data = OneRow().read("path.csv", "1,0,0,0\n0,1,0,0\n0,0,1,1\n", {});
        QVERIFY(data.train.at(0).grid().size == (GridSize{4, 3}));
        QCOMPARE(data.train.at(0).grid().tile(), 2);
    }

    void aBrokenDemonstrationIsNamed()
    {
        const OneRow folder;
        VERIFY_CONTAINS(folder.errorOf("path.csv", "1,1,0,0\n0,0,0,0\n0,0,1,1\n"),
                        "line 2: the demonstration breaks off at 1,0, and does not reach its goal, 3,2");
        VERIFY_CONTAINS(folder.errorOf("path.csv", "0,0,0,0\n0,1,0,0\n0,0,1,1\n"), "does not hold its start");
        VERIFY_CONTAINS(folder.errorOf("path.csv", "x,y\n0,0\n1,1\n"), "runs from 0,0 to 1,1");
        VERIFY_CONTAINS(folder.errorOf("path.csv", "x,y\n0,0\n7,1\n3,2\n"), "7,1");
        VERIFY_CONTAINS(folder.errorOf("path.csv", "x,y\n0,0\n1.5,1\n3,2\n"), "line 3: its x, '1.5'");
        VERIFY_CONTAINS(folder.errorOf("path.csv", "0,0\n1,1\n2,2\n3,2\n"), "the header x,y");
    }

    void aPictureThatDoesNotFitItsGridIsNamed()
    {
        const OneRow folder;
        VERIFY_CONTAINS(folder.errorOf("path.csv", "1,0,0,0,0\n0,1,0,0,0\n0,0,1,1,0\n"),
                        "a picture of 8x6 does not fit a grid of 5x3");
        VERIFY_CONTAINS(folder.errorOf("path.csv", "x,y\n0,0\n3,2\n", 4), "must be multiples of 4");
    }

    void readsTheLayoutOfWarcraft()
    {
        const Sandbox folder;
        for (const char* split : {"train", "val", "test"})
            writeWarcraftSplit(folder, split);
        const Dataset data = readDataset(folder / "", Moves::Moore);
        QCOMPARE((std::array{data.train.size(), data.validation.size(), data.test.size()}),
                 (std::array<std::size_t, 3>{1, 1, 1}));
        const Example& example = data.test.front();
        QCOMPARE(example.grid().tile(), 3);
        QCOMPARE(example.grid().picture->rgb.back(), 6 * 6 * 3 - 1);
        QCOMPARE(example.grid().costs, (std::vector{0.8F, 1.2F, 9.2F, 5.3F}));
        QCOMPARE(example.demonstration, (Cells{0, 3}));
        VERIFY_CONTAINS(notesOf(data.skipped), "val_maps.npy[1]: the demonstration does not hold its start");

        folder.write("val_shortest_paths.npy", NpyArray({2, 4, 4}, Bytes(32)).content());
        remove(folder / "val_vertex_weights.npy");
        VERIFY_CONTAINS(messageOf<InputError>([&] { readDataset(folder / "", Moves::Moore); }),
                        "a picture of 6x6 does not fit a grid of 4x4");
    }

    void readsTheLayoutOfStanfordDrone()
    {
        const Sandbox folder;
        for (const std::string video : {"gates/video0/", "gates/video1/", "quad/video2/"}) {
            create_directories(folder / video);
            for (const char* name : {"0.npz", "1.npz"})
                folder.write(video + name, droneSample());
        }
        folder.write("quad/video2/2.npz", droneSample({1, 1, 0, 0}));
        const Dataset data = readDataset(folder / "", Moves::Moore);
        QCOMPARE((std::array{data.train.size(), data.validation.size(), data.test.size()}),
                 (std::array<std::size_t, 3>{3, 1, 2}));
        QCOMPARE(data.test.front().name, "gates/video0/0.npz");
        QCOMPARE(data.test.front().grid().picture->rgb.front(), 9);
        QCOMPARE(data.test.front().demonstration, (Cells{0, 1, 3}));
        VERIFY_CONTAINS(notesOf(data.skipped), "start_image marks 2 cells");
    }

    void theChamferDistanceIsThePublishedOne()
    {
        // From the first row to the other's nearest: 0, 1 and 2 squared and averaged. Back: 0 and 1.
        QCOMPARE(chamferDistance(Cells{0, 1, 2}, Cells{0, 3}, {3, 2}), 5.0 / 3 + 0.5);
    }

    void theSampleOfTerrainIsWhatItsSeedPaints()
    {
        const OccupancyMap painted = paintTerrain({48, 32}, 4, std::uint64_t{1} << 32);
        QVERIFY(readDataset(sourcePath("maps/terrain"), Moves::Moore).test.at(0).grid() == painted);
    }
};

static const bool registered = registerSuite<PictureDataTest>();

} // namespace astarscope::test

#include "picture_data_test.moc"
