#include "core/base/text.h"
#include "core/formats/arrays/npz.h"
#include "core/formats/dataset_file.h"
#include "core/formats/model_file.h"
#include "core/formats/models/safetensors.h"
#include "core/formats/rows_file.h"
#include "core/maps/generator.h"
#include "core/maps/split.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QJsonArray>

namespace astarscope::test {
namespace {

using Places = std::map<std::uint64_t, std::pair<int, Point>>; ///< Each map's split and goal.

Places placesIn(const std::filesystem::path& folder, const MapOptions& options = {})
{
    const Dataset data = readDataset(folder, std::nullopt, options);
    Places places;
    for (int split = 0; const auto* examples : {&data.train, &data.validation, &data.test}) {
        for (const Example& example : *examples)
            places[fingerprintsOf({&example, 1}).front()] = {split, options.resize ? Point() : example.goal};
        ++split;
    }
    return places;
}

constexpr auto diagonalWall = "type octile\nheight 4\nwidth 4\nmap\n...@\n..@.\n.@..\n@...\n";

} // namespace

class FairScoresTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) const { return runProgram(m_folder, arguments); }

    void copy(const std::string& from, const std::string& to) const
    {
        create_directories((m_folder / to).parent_path());
        std::filesystem::copy(m_folder / from, m_folder / to, std::filesystem::copy_options::recursive);
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(run("generate blocks --size 16x16 --count 60 --out m").code, 0);
        QCOMPARE(run("train m --encoder unet --epochs 1 --moves octile --g-ratio 0.4 --out r").code, 0);
        m_folder.write("wall.map", diagonalWall);
    }

    void noMapMovesBetweenSplitsWhenFilesComeGoOrAreRenamed()
    {
        copy("m", "changed");
        rename(m_folder / "changed/blocks_0007.png", m_folder / "changed/a.png");
        copy("m/blocks_0011.png", "changed/copy.png");
        remove(m_folder / "changed/blocks_0020.png");
        QCOMPARE(run("generate rooms --size 16x16 --count 9 --out changed").code, 0);

        const Places before = placesIn(m_folder / "m");
        const Places after = placesIn(m_folder / "changed");
        QCOMPARE(std::ranges::count_if(after,
                                       [&](const auto& entry) {
                                           return before.contains(entry.first) &&
                                                  before.at(entry.first) == entry.second;
                                       }),
                 std::ssize(before) - 1);
        for (const auto& [map, place] : placesIn(m_folder / "m", {.resize = GridSize{32, 32}}))
            QCOMPARE(place.first, before.at(map).first);
    }

    void aboutATenthEachIsHeldOut()
    {
        std::vector<Example> examples(2000);
        for (int seed = 0; Example & example : examples)
            example.map = generateMap(MapKind::Blocks, {16, 16}, seed++);
        Dataset data;
        splitByContent(std::move(examples), data);
        VERIFY_AT_MOST(std::abs(std::ssize(data.test) - 200), 45);
        VERIFY_AT_MOST(std::abs(std::ssize(data.validation) - 200), 45);
    }

    void aMapThatAModelHasSeenIsNoTestMap()
    {
        copy("m", "all/test");
        const int unseen = run("info m --json")["test"].toInt();
        const Finished scores = run("eval all --model r/best.safetensors --json");
        QCOMPARE(scores["maps"], unseen);
        VERIFY_CONTAINS(scores.err, concat("left out ", 60 - unseen, " test maps").c_str());
        QCOMPARE(run("eval all --model r/last.safetensors --split all --weighted 0 --json")["maps"], 60);

        // A model has also seen what the one that it started from had.
        QCOMPARE(run("generate traps --size 16x16 --count 5 --out other").code, 0);
        QCOMPARE(run("train other --init r/best.safetensors --epochs 1 --out tuned").code, 0);
        QCOMPARE(run("eval all --model tuned/best.safetensors --json")["maps"], unseen);

        copy("m/" + readDataset(m_folder / "m", std::nullopt).train.front().name, "seen/test/renamed.png");
        VERIFY_CONTAINS(run("eval seen --model r/best.safetensors").err, "has seen every test map");
    }

    void aStoredModelKeepsTheSplitAndTheRulesThatItHad()
    {
        copy(sourcePath("tests/data/release-0.1"), "stored");
        copy(sourcePath("tests/data/release-0.2/run"), "stored/run");
        const Finished scores =
            run("eval stored/maps --model stored/run/best.safetensors --rows old.csv --json");
        QCOMPARE(scores["moves"], "four");
        QCOMPARE(scores["planners"][0]["g_ratio"], 0.3);
        QCOMPARE(readRowsFile(m_folder / "old.csv").examples->front().name, "blocks_0007.png");
        copy("stored/unet/best.safetensors", "alone.safetensors");
        VERIFY_CONTAINS(run("eval stored/maps --model alone.safetensors --rows alone.csv").err,
                        "does not list its maps");
        QCOMPARE(readRowsFile(m_folder / "alone.csv").examples->front().name, "blocks_0007.png");

        for (const char* epochs : {"2", "3"}) // The second goes on from a checkpoint of this release.
            QCOMPARE(run(QString("train stored/maps --init stored/cnn/best.safetensors --g-ratio 0.3 "
                                 "--resume --out stored/run --epochs ") +
                         epochs)
                         .code,
                     0);
    }

    void aModelIsSearchedUnderItsOwnRules()
    {
        const Finished scores = run("eval m --model r/best.safetensors --json");
        QCOMPARE(scores["moves"], "octile");
        QCOMPARE(scores["planners"][0]["g_ratio"], 0.4);
        QCOMPARE(scores["planners"][1]["g_ratio"], 0.4);
        QCOMPARE(scores.err, "");

        const auto optionsOf = [&](const QString& more) {
            run("search m/blocks_0000.png --model r/best.safetensors --run s.jsonl" + more);
            const SearchOptions options = readRun(m_folder / "s.jsonl").search()->start().options;
            return std::pair(options.moves, options.gRatio);
        };
        QVERIFY(optionsOf("") == std::pair(Moves::Octile, 0.4));
        QVERIFY(optionsOf(" --moves four --g-ratio 0.5") == std::pair(Moves::Four, 0.5));

        copy(sourcePath("resources/guide.safetensors"), "guide.safetensors");
        VERIFY_CONTAINS(run("eval m --model r/best.safetensors --model guide.safetensors").err, "--moves");
    }

    void noPathPassesBetweenTheWallsOfARobotsMap()
    {
        writeMapImage(m_folder / "wall.png", readMap(m_folder / "wall.map").map);
        copy("wall.png", "ros.png");
        m_folder.write("ros.yaml", "image: ros.png\nresolution: 1\norigin: [0, 0, 0]\nnegate: "
                                   "0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n");
        copy(sourcePath("resources/unet.safetensors"), "moore.safetensors");
        const auto statusOf = [&](const QString& map) {
            return run("search " + map + " --start 0,0 --goal 3,3 --json")["status"];
        };
        for (const char* map :
             {"wall.map", "ros.yaml", "ros.yaml --resize 4x4", "wall.map --model moore.safetensors"})
            QCOMPARE(statusOf(map), "no_path");
        for (const char* map : {"wall.png", "wall.map --moves moore"})
            QCOMPARE(statusOf(map), "found");

        for (const std::string split : {"train", "val", "test"})
            copy("wall.map", "robot/" + split + "/wall.map");
        QCOMPARE(run("eval robot --json")["moves"], "octile");
        QCOMPARE(run("train robot --epochs 1 --out robot-run").code, 0);
        QCOMPARE(readModel(m_folder / "robot-run/best.safetensors").moves(), Moves::Octile);
    }

    void weightedAstarHasItsWholeCurveAndNoTwoPlannersOneName()
    {
        copy("r", "again/r");
        const Finished scores =
            run("eval m --model r/best.safetensors --model again/r/best.safetensors --json");
        std::vector<double> ratios;
        QSet<QString> names;
        for (const QJsonValue planner : scores["planners"].toArray()) {
            names << planner["name"].toString();
            if (planner["kind"] == "weighted" || planner["kind"] == "best_first")
                ratios.push_back(planner["g_ratio"].toDouble());
            if (planner["g_ratio"] == 0.2)
                QCOMPARE(scores["weighted"]["steps"], planner["steps"]);
        }
        QCOMPARE(ratios, (std::vector{0.48, 0.45, 0.4, 0.3, 0.2, 0.1, 0.0}));
        QCOMPARE(names.size(), 11);
        QCOMPARE(run("eval m --model r/best.safetensors --name A* --json")["planners"][0]["name"], "A* 2");
    }

    void aSearchOfAPictureIsComparedWithItsDemonstration()
    {
        QCOMPARE(run("generate terrain --size 12x9 --seed 3 --out land").code, 0);
        m_folder.write("land/problems.csv", "picture,start_x,start_y,goal_x,goal_y,target,cost_map\nterrain_"
                                            "0000.png,1,1,9,1,detour.csv,costs/terrain_0000.png\n");
        m_folder.write("land/detour.csv", "x,y\n1,1\n1,7\n9,7\n9,1\n");
        copy(sourcePath("resources/terrain.safetensors"), "terrain.safetensors");
        for (const char* model : {"", " --model terrain.safetensors"}) {
            const Finished found =
                run(QString("search land/terrain_0000.png --backward --out land.npz --json") + model);
            const NpyArray history = readNpz(m_folder / "land.npz").at("history");
            int differing = 0;
            for (int cell = 0; cell < 12 * 9; ++cell) {
                const auto [x, y] = GridSize{12, 9}.pointAt(cell);
                const bool isTarget = (x == 1 && y >= 1 && y <= 7) || (y == 7 && x >= 1 && x <= 9) ||
                                      (x == 9 && y >= 2 && y <= 7);
                differing += isTarget != (history[cell] != 0) ? 1 : 0;
            }
            VERIFY_AT_MOST(std::abs(found["loss"].toDouble() - differing / 108.0), 1e-6);
        }
    }

    void nullMetadataIsNone()
    {
        const std::string header =
            R"({"__metadata__":null,"a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}})";
        const std::string length{static_cast<char>(header.size()), 0, 0, 0, 0, 0, 0, 0};
        QCOMPARE(decodeSafetensors(length + header + std::string(4, '\0')).tensors.size(), 1U);
    }
};

static const bool registered = registerSuite<FairScoresTest>();

} // namespace astarscope::test

#include "fair_scores_test.moc"
