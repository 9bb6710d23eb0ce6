#include "core/formats/dataset_file.h"
#include "core/maps/resize.h"
#include "core/maps/shortest_path.h"
#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

using namespace std::string_literals;

/// One map, "..#/.#.", in every format.
const std::map<std::string, std::string>& samples()
{
    static const std::map<std::string, std::string> files{
        {"a.PGM", "P2 3 2 1  1 1 0  1 0 1"},
        {"b.yaml", "image: b.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 1\noccupied_thresh: "
                   "0.65\nfree_thresh: 0.196"},
        {"b.pgm", "P2 3 2 1  0 0 1  0 1 0"},
        {"c.map", "type octile\nheight 2\nwidth 3\nmap\n..@\n.@.\n"},
        {"d.npy", npy("|u1", "(2, 2, 3)", "\1\1\0\1\0\1\1\1\0\1\0\1"s)},
        {"e.csv", "1,1,0\n1,0,1"},
        {"f.txt", "0 0 100\n0 100 0"},
    };
    return files;
}

void writeSamples(const Sandbox& folder)
{
    for (const auto& [name, content] : samples())
        folder.write(name, content);
}

std::vector<Example> allOf(const Dataset& data)
{
    std::vector<Example> examples;
    for (const auto* split : {&data.train, &data.validation, &data.test})
        examples.insert(examples.end(), split->begin(), split->end());
    return examples;
}

} // namespace

/// What holds for maps of every format.
class MapFileTest : public QObject {
    Q_OBJECT

private slots:
    void optionsActAlikeOnEveryFormat()
    {
        const Sandbox folder;
        writeSamples(folder);
        for (const auto& file : listMaps(folder / "")) {
            QCOMPARE(drawn(readMap(file).map), "..#/.#.");
            QCOMPARE(drawn(readMap(file, {.threshold = 0.5}).map), "..#/.#.");
            QCOMPARE(drawn(readMap(file, {.invert = true}).map), "##./#.#");
            QCOMPARE(drawn(readMap(file, {.resize = GridSize{3, 1}}).map), ".##");
            VERIFY_CONTAINS(messageOf<InputError>([&] { readMap(file, {.index = 2}); }), "no map 2");
            VERIFY_CONTAINS(messageOf<InputError>([&] { readMap(file, {.threshold = 128}); }), "from 0 to 1");
        }
    }

    void optionsCombineAndAreTold()
    {
        constexpr std::string_view image = "P2 4 1 100  0 50 60 100";
        QCOMPARE(cellsOf("a", image, {.invert = true}), ".??#");
        QCOMPARE(cellsOf("a", image, {.threshold = 0.6}), "##..");
        const MapReading reading =
            readSample("a", image, {.invert = true, .resize = GridSize{2, 1}, .unknownIsFree = true});
        QCOMPARE(drawn(reading.map), ".#");
        for (const char* part :
             {"ROS thresholds", "swapped", "2 unknown cells taken as free", "resized from 4x1"})
            VERIFY_CONTAINS(QString::fromStdString(reading.rule), part);
    }

    void resizingKeepsThinWalls()
    {
        OccupancyMap map({97, 61}, Cell::Free);
        for (int y = 0; y < map.size.height; ++y)
            map[{20 + y, y}] = Cell::Occupied;
        for (const GridSize size :
             {GridSize{10, 7}, GridSize{33, 60}, GridSize{96, 20}, GridSize{250, 30}, GridSize{130, 140}}) {
            const OccupancyMap scaled = resized(map, size);
            const Endpoints corners{{0, size.height - 1}, {size.width - 1, 0}};
            QVERIFY(scaled.isPassableAt(corners.start));
            QVERIFY(scaled.isPassableAt(corners.goal));
            QVERIFY(shortestPath(scaled, corners, Moves::Four).empty());
        }
        QCOMPARE(drawn(resized(searchFromText({"#?.?.."}).map, {3, 2})), "#?./#?.");
    }

    void listsEachMapOnce()
    {
        const Sandbox folder;
        writeSamples(folder);
        create_directory(folder / "inner.png");
        for (const auto& [name, content] :
             std::map<std::string, std::string>{{"broken.png", ""},
                                                {"broken.yaml", "image: [\n"},
                                                {".hidden.png", ""},
                                                {"README.txt", "Maps of 2 floors"},
                                                {"settings.yaml", "epochs: 3"},
                                                {"problems.csv", "1,2,3"},
                                                {"path.csv", "x,y\n1,2\n"},
                                                {"c.map.scen", ""}})
            folder.write(name, content);
        QStringList names;
        for (const auto& file : listMaps(folder / ""))
            names << file.filename().c_str();
        QCOMPARE(names.join(' '), "a.PGM b.yaml broken.png broken.yaml c.map d.npy e.csv f.txt");
        VERIFY_CONTAINS(messageOf<FileError>([&] { listMaps(folder / "absent"); }), "cannot read the folder");
    }

    void trainsOnEveryFormat()
    {
        const Sandbox folder;
        writeSamples(folder);
        folder.write("g.csv", "a,b,c\n1,1,0\n1,0,1");
        folder.write("walls.csv", "0,0");
        const Dataset data = readDataset(folder / "", Moves::Moore, {.resize = GridSize{6, 2}});
        QCOMPARE(allOf(data).size(), 8U);
        for (const Example& example : allOf(data))
            QCOMPARE(drawn(example.map), "....##/..##..");
        QCOMPARE(data.skipped.size(), 1U);
        QCOMPARE(data.warnings.size(), 1U);
        VERIFY_CONTAINS(data.skipped[0].c_str(), "walls.csv: no cell of the map is free");
        VERIFY_CONTAINS(data.warnings[0].c_str(), "g.csv: the text above");
    }

    void trainsOnAStack()
    {
        const Sandbox folder;
        const auto stack = folder.write("a.npy", npy("|u1", "(4, 1, 3)", "\1\1\1\0\0\0\1\1\0\0\1\1"s));
        const Dataset data = readDataset(stack, Moves::Moore);
        QCOMPARE(data.train.size(), 1U);
        QCOMPARE(data.validation.size(), 1U);
        QCOMPARE(data.test.size(), 1U);
        VERIFY_CONTAINS(data.skipped.at(0).c_str(), "a.npy[1]: no cell");

        folder.write("problems.csv", "map,index,start_x,start_y,goal_x,goal_y\na.npy,3,1,0,2,0\n");
        QCOMPARE(drawn(allOf(readDataset(folder / "", Moves::Moore)).at(0).grid()), "#..");
        VERIFY_CONTAINS(messageOf<InputError>([&] {
                            readDataset(folder / "", Moves::Moore, {.resize = GridSize{6, 2}});
                        }),
                        "cannot be resized");
    }
};

static const bool registered = registerSuite<MapFileTest>();

} // namespace astarscope::test

#include "map_file_test.moc"
