#include "core/formats/arrays/npy.h"
#include "tests/app/program.h"
#include "tests/formats/map_samples.h"
#include "tests/support/suite.h"

#include <QJsonArray>

#include <numbers>

namespace astarscope::test {

using namespace std::string_literals;

class MapCommandsTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) { return runProgram(m_folder, arguments); }

private slots:
    void initTestCase()
    {
        m_folder.write("hall.pgm", "P2 4 2 255\n254 0 205 254\n254 254 254 254\n");
        m_folder.write("hall.yaml", "image: hall.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\n"
                                    "occupied_thresh: 0.65\nfree_thresh: 0.196\n");
        m_folder.write("hall.map", "type octile\nheight 2\nwidth 4\nmap\n.@..\n....\n");
        m_folder.write("zeros.npy", npy("|u1", "(2, 2)", "\0\0\0\0"s));
    }

    void infoSaysWhatTrainingWouldMakeOfAFolder()
    {
        QCOMPARE(run("generate traps --size 32x24 --count 10 --out overview").code, 0);
        m_folder.write("overview/broken.png", "not a picture");
        const Finished json = run("info overview --json");
        QCOMPARE(json["train"].toInt() + json["validation"].toInt() + json["test"].toInt(), 10);
        QCOMPARE(json["samples"].toArray().size(), 6);
        VERIFY_CONTAINS(json["skipped"][0].toString(), "broken.png");
        VERIFY_CONTAINS(run("info overview").out, "10 maps of 32x24");
    }

    void infoSaysHowAMapWasRead()
    {
        const Finished ros = run("info hall.yaml --json");
        QCOMPARE(ros["free"], 6);
        QCOMPARE(ros["occupied"], 1);
        QCOMPARE(ros["unknown"], 1);
        QVERIFY(ros.err.isEmpty());
        QCOMPARE(ros["origin"], (QJsonArray{-1, 2, 0}));
        VERIFY_CONTAINS(ros["rule"].toString(), "trinary");

        const Finished changed = run("info hall.pgm --threshold 0.9 --invert --resize 8x2 --unknown free");
        VERIFY_CONTAINS(changed.out, "4 free, 12 occupied");
        VERIFY_CONTAINS(changed.err, "hall.yaml names this image");
    }

    void searchesInMetres()
    {
        const Finished found = run(
            "search hall.yaml --metres --start -0.9,2.9 --goal 0.6,2.6 --moves four --path path.csv --json");
        QCOMPARE(found.code, 0);
        QCOMPARE(found["path_length_m"], 2.5);
        QCOMPARE(found["start_m"], (QJsonArray{-0.75, 2.75}));
        QCOMPARE(found["goal"], (QJsonArray{3, 0}));
        QVERIFY(m_folder.read("path.csv")
                    .starts_with("x,y,x_m,y_m\n0,0,-0.750000,2.750000\n0,1,-0.750000,2.250000\n"));

        QCOMPARE(run("search hall.pgm --unknown free --start 3,0 --goal 2,0 --path path.csv").code, 0);
        QCOMPARE(m_folder.read("path.csv"), "x,y\n3,0\n2,0\n");
        QCOMPARE(run("search hall.pgm --max-steps 1 --path path.csv").code, 1);
        QCOMPARE(m_folder.read("path.csv"), "x,y\n3,0\n2,0\n");
    }

    void anArrayOfZerosOffersToInvert()
    {
        const Finished info = run("info zeros.npy --json");
        QCOMPARE(info.code, 0);
        QCOMPARE(info["free"], 0);
        VERIFY_CONTAINS(info.err, "no cell of the map is free");
        QCOMPARE(run("search zeros.npy --invert").code, 0);
    }

    void solvesAScenario()
    {
        const std::string rows =
            "version 1\n0 old/hall.map 4 2 0 0 3 0 4.41421\n0 old/hall.map 4 2 0 0 0 0 0\n";
        m_folder.write("right.scen", rows);
        const Finished right = run("scen right.scen --json");
        QCOMPARE(right.code, 0);
        QCOMPARE(right["rows"], 2);
        QCOMPARE(right["optimal"], 2);
        QVERIFY(right["seconds"].isDouble());

        m_folder.write("wrong.scen", rows + "0 absent.map 4 2 0 0 2 0 2.82843\n");
        const Finished wrong = run("scen wrong.scen --map hall.map --json");
        QCOMPARE(wrong.code, 1);
        QCOMPARE(wrong["rows"], 3);
        QCOMPARE(wrong["optimal"], 2);
        VERIFY_CONTAINS(wrong.err, "line 4 states a length of 2.83, but the shortest is 4.00");
    }

    void trainsAndScoresWithTheOptions()
    {
        create_directory(m_folder / "data");
        m_folder.write("data/a.csv", "0,0\n0,0\n");
        m_folder.write("data/b.csv", "0,0,0\n0,0,0\n");
        m_folder.write("data/c.csv", "0,0\n0,0\n0,0\n");
        QCOMPARE(run("train data --out run --epochs 1 --invert --resize 8x8").code, 0);
        QCOMPARE(run("eval data --model run/best.safetensors --invert --resize 8x8 --json")["maps"], 1);
        VERIFY_CONTAINS(run("eval data --model run/best.safetensors").err, "--invert");
    }

    void badInputIsExplained_data()
    {
        m_folder.write("walled.scen", "version 1\n0 hall.map 4 2 1 0 3 0 2\n");
        QTest::addColumn<QString>("cause");
        QTest::newRow("search zeros.npy --start 0,0 --goal 1,1") << "use --invert";
        QTest::newRow("search hall.map --start 1,0")
            << "is in a wall. Points are X,Y with the column first; the swapped point 0,1 is free";
        QTest::newRow("search hall.map --start 1,3") << "the swapped point 3,1 is free";
        QTest::newRow("search hall.yaml --start -0.5,2.1") << "add --metres";
        QTest::newRow("search hall.yaml --metres --start 5,5") << "at 5,5 m is off the map";
        QTest::newRow("search hall.yaml --metres --goal -0.3,2.7")
            << "at -0.3,2.7 m: the goal 1,0 is in a wall";
        QTest::newRow("search hall.map --metres --start 0,0") << "needs a ROS map's YAML";
        QTest::newRow("search data/a.csv --path data/a.csv") << "would replace";
        QTest::newRow("info hall.pgm --threshold 0,5") << "must be a number from 0 to 1";
        QTest::newRow("scen walled.scen") << "line 2: the start 1,0 is in a wall";
    }

    void badInputIsExplained()
    {
        QFETCH(QString, cause);
        const Finished refused = run(QTest::currentDataTag());
        QCOMPARE(refused.code, 2);
        VERIFY_CONTAINS(refused.err, cause);
    }

    void valuesSaysWhatTheNumbersMean()
    {
        m_folder.write("odds.csv", "0,0,0,0.5,1,1\n");
        const Finished guessed = run("info odds.csv --json");
        QCOMPARE(guessed["values"], "mask");
        VERIFY_CONTAINS(guessed.err, "--values occupancy");
        const Finished told = run("info odds.csv --values occupancy --json");
        QCOMPARE(told["values"], "occupancy");
        QCOMPARE(told["free"], 3);
        QCOMPARE(told["occupied"], 2);
        QCOMPARE(told.err, "");
        VERIFY_CONTAINS(run("info hall.yaml --values mask").err, "--values has no effect");
    }

    void aSearchSaysWhatItsPathCosts()
    {
        // The heuristic counts 1 for a move, and so keeps the search off the cheap way round.
        m_folder.write("open.csv", "1,1,1,1\n1,1,1,1\n1,1,1,1\n");
        const std::vector<float> cost{0, 0, 0, 0, 0, 0.5, 0.5, 0, 0, 0.25, 0.25, 0};
        m_folder.write("cost.npy", NpyArray({3, 4}, cost).content());
        const QString search = "search open.csv --start 0,2 --goal 3,2 --moves four";
        const Finished costed = run(search + " --cost cost.npy --json");
        QCOMPARE(costed["path_cost"], 0.5);
        QCOMPARE(costed["cheapest_cost"], 0);
        VERIFY_CONTAINS(run(search + " --cost cost.npy").out, "The path costs 0.5, and the cheapest one 0.");

        const Finished plain = run("search open.csv --start 0,0 --goal 3,2 --moves octile --json");
        QCOMPARE(plain["path_cost"].toDouble(), 1 + 2 * std::numbers::sqrt2);
        QVERIFY(plain["cheapest_cost"].isNull());
    }

    void noEscapeReachesTheTerminal()
    {
        const std::string name = "a\x1b[2J\r\u009b\x7f\u00e9.csv";
        m_folder.write(name, "1,1");
        m_folder.write("escape.yaml", "image: \"\\e]0;title\\a.pgm\"\nresolution: 1\norigin: [0, 0, "
                                      "0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n");
        const QString quoted = '"' + QString::fromStdString(name) + '"';
        const QString shown = "a\\u001b[2J\\u000d\\u009b\\u007f\u00e9.csv";
        VERIFY_CONTAINS(run("info " + quoted).out, shown);
        VERIFY_CONTAINS(run("info hall.map " + quoted).err, shown);
        VERIFY_CONTAINS(run("info escape.yaml").err, "\\u001b]0;title\\u0007.pgm");
        QCOMPARE(run("generate maze --size 9x9 --json --out " + quoted + "s")["out"].toString(),
                 QString::fromStdString(name + "s"));
    }

    void aLargePngTakesAtMostSixBytesACell()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the sanitizer's own memory would count");
#endif
        constexpr GridSize size{4000, 4000};
        const std::int64_t idle = peakBytesOf(m_folder, "info hall.map");
        QVERIFY(idle > 0);
        for (const auto& [colourType, channels] : {std::pair{0, 1}, std::pair{6, 4}}) {
            PngSample white{.size = size, .colourType = colourType};
            for (int y = 0; y < size.height; ++y)
                white.rows.append(1, '\0').append(size.width * channels, '\xff');
            m_folder.write("white.png", white.bytes());
            std::string().swap(white.rows);
            const std::int64_t extra = peakBytesOf(m_folder, "info white.png") - idle;
            QVERIFY(extra > size.cells()); // Or the measurement would have missed the map itself.
            VERIFY_AT_MOST(extra, 6 * size.cells());
        }
    }
};

static const bool registered = registerSuite<MapCommandsTest>();

} // namespace astarscope::test

#include "map_commands_test.moc"
