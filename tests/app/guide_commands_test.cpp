#include "core/formats/arrays/npz.h"
#include "core/formats/map_file.h"
#include "core/formats/model_file.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonObject>

namespace astarscope::test {

/// The guide, heuristic maps and comparisons, through the program.
class GuideCommandsTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) { return runProgram(m_folder, arguments); }

private slots:
    void initTestCase()
    {
        copy_file(sourcePath("maps/rooms.png"), m_folder / "rooms.png");
        copy_file(sourcePath("resources/guide.safetensors"), m_folder / "guide.safetensors");
        m_folder.write("open.pgm", "P2 4 2 1\n1 1 1 1\n1 1 1 1\n");
        QCOMPARE(run("generate maze --size 120x80 --count 3 --seed 9 --out mazes").code, 0);
        QCOMPARE(run("generate varied --size 48x40 --count 16 --out varied").code, 0);
    }

    void theBundledGuideSavesMostSteps()
    {
        const Finished plain = run("search rooms.png --json");
        const Finished guided =
            run("search rooms.png --model guide.safetensors --backward --run run.jsonl --json");
        QCOMPARE(guided.err, "");
        VERIFY_AT_MOST(guided["steps"].toInt(), 0.05 * plain["steps"].toInt());
        VERIFY_AT_MOST(guided["path_moves"].toInt(), 1.005 * plain["path_moves"].toInt());
        VERIFY_AT_MOST(guided["coarse_nodes"].toInt(), 0.2 * plain["steps"].toInt());

        const Run recorded = readRun(m_folder / "run.jsonl");
        QCOMPARE(recorded.search()->start().heuristic.size(), 80'000);
        QCOMPARE(recorded.search()->start().coarseCells.size(), guided["coarse_nodes"].toInt());
        VERIFY_CONTAINS(run("search rooms.png --model guide.safetensors --moves four").err,
                        "trained for moore moves");
    }

    void aHeuristicMapSteersTheSearch()
    {
        const QString search = "search open.pgm --start 0,0 --goal 3,0 --out result.npz --heuristic h.npy";
        const auto write = [&](const std::vector<double>& values) {
            m_folder.write("h.npy", NpyArray({2, std::ssize(values) / 2}, values).content());
        };
        write({0, INFINITY, 1e300, 0, 0, 0, 0, 0});
        QCOMPARE(run(search).code, 0);
        QCOMPARE(readNpz(m_folder / "result.npz").at("order").values<double>(),
                 (std::vector<double>{0, 4, 5, 6, 3}));

        const std::map<QString, std::vector<double>> faults{{"1,1 is NaN", {0, 0, 0, 0, 0, NAN, 0, 0}},
                                                            {"2,0 is negative", {0, 0, -2, 0, 0, 0, 0, 0}},
                                                            {"has shape (2, 2)", {0, 0, 0, 0}}};
        for (const auto& [cause, values] : faults) {
            write(values);
            const Finished refused = run(search);
            QCOMPARE(refused.code, 2);
            VERIFY_CONTAINS(refused.err, cause);
        }
    }

    void aGuideLearnsAndKnowsItsMoves_data()
    {
        QTest::addColumn<QString>("moves");
        QTest::addColumn<QString>("kind");
        QTest::newRow("moore") << "moore"
                               << "rooms --size 48x40";
        QTest::newRow("octile") << "octile"
                                << "rooms --size 48x40";
        QTest::newRow("four") << "four"
                              << "maze --size 32x32";
    }

    void aGuideLearnsAndKnowsItsMoves()
    {
        QFETCH(const QString, moves);
        QFETCH(const QString, kind);
        QCOMPARE(run(QString("generate %1 --count 40 --out for-%2/train").arg(kind, moves)).code, 0);
        QCOMPARE(run(QString("generate %1 --count 12 --seed 1 --out for-%2/val").arg(kind, moves)).code, 0);
        QCOMPARE(
            run(QString(
                    "train for-%1 --encoder guide --epochs 12 --batch-size 2 --lr 0.006 --moves %1 --out %1")
                    .arg(moves))
                .code,
            0);
        const std::filesystem::path folder = m_folder / moves.toStdString();
        const std::vector<EpochEnd> epochs = readRun(folder / "run.jsonl").epochs();
        VERIFY_AT_MOST(epochs.back().validationLoss.value(), 0.98 * epochs.front().validationLoss.value());
        QCOMPARE(readCheckpoint(folder / "last.safetensors").bestEpoch,
                 std::ranges::min(epochs, {}, &EpochEnd::validationLoss).epoch);
        QCOMPARE(nameOf(readModel(folder / "best.safetensors").architecture().moves.value()),
                 moves.toStdString());
    }

    void aGuideSplitsAndResumes()
    {
        const QString train = "train varied --encoder guide --schedule constant --out ";
        QCOMPARE(run(train + "whole --epochs 2").code, 0);
        QCOMPARE(run(train + "halves --epochs 1").code, 0);
        QCOMPARE(run(train + "halves --epochs 2 --resume").code, 0);
        QCOMPARE(readCheckpoint(m_folder / "halves/last.safetensors").model.parameters,
                 readCheckpoint(m_folder / "whole/last.safetensors").model.parameters);

        QCOMPARE(run("generate varied --size 96x96 --count 40 --out large").code, 0);
        QCOMPARE(
            run("train large --encoder guide --epochs 1 --batch-size 32 --budget 24MiB --out split").code, 0);
        VERIFY_AT_MOST(readCheckpoint(m_folder / "split/last.safetensors").chunk, 16);
    }

    void evalComparesAnyNumberOfModels()
    {
        writeModel(m_folder / "unet.safetensors", Model({EncoderKind::Unet, {4}}, 1));
        const Finished two = run("eval mazes --split all --model guide.safetensors --model unet.safetensors "
                                 "--name a,b --name 50%_x --rows rows.csv --json");
        QCOMPARE(two.code, 0);
        QCOMPARE(two["maps"], 3);
        const QJsonArray planners = two["planners"].toArray();
        QCOMPARE(planners[0]["name"], "a,b");
        QCOMPARE(planners[0]["hmean"], two["hmean"]);
        QCOMPARE(planners[1]["coarse_nodes"], 0);
        QVERIFY(two["coarse_nodes"].toDouble() > 0);
        QVERIFY(planners[1]["minus_first"]["steps_ratio_low"].toDouble() > 0);

        const QStringList rows = QString::fromStdString(m_folder.read("rows.csv")).trimmed().split('\n');
        QCOMPARE(rows.size(), 1 + two["problems"].toInt() * planners.size());
        double steps = 0;
        for (const QString& row : rows.filter(",\"a,b\","))
            steps += row.section(",\"a,b\",", 1).section(',', 0, 0).toDouble();
        QCOMPARE(steps / two["problems"].toDouble(), two["steps"].toDouble());

        const Finished none = run("eval mazes --split all --json");
        QCOMPARE(none["plain"]["steps"], two["plain"]["steps"]);
        QCOMPARE(none["plain"]["opt"], 100);
    }

    void tablesKeepNamesAsText()
    {
        const QString eval = "eval mazes --model guide.safetensors --name 5%_a|b --format ";
        VERIFY_CONTAINS(run(eval + "latex").out, "5\\%\\_a");
        VERIFY_CONTAINS(run(eval + "markdown").out, "a\\|b");
    }

    void exportScoresRowsAgainAndDrawsThem()
    {
        const Finished eval =
            run("eval mazes --split all --model guide.safetensors --rows again.csv --format latex");
        QCOMPARE(run("export again.csv -o again.tex").code, 0);
        QCOMPARE(QString::fromStdString(m_folder.read("again.tex")), eval.out);
        QCOMPARE(run("export again.csv --name Ours -o again.svg").code, 0);
        VERIFY_CONTAINS(m_folder.read("again.svg").c_str(), ">Ours<");
        for (const char* mistake : {"-o again.csv", "--name a --name b -o x.png", "--plot map -o x.png"})
            QCOMPARE(run(QString("export again.csv ") + mistake).code, 2);
    }

    void rowsReplaceOnlyRows()
    {
        m_folder.write("mine.csv", "map,start_x\n");
        QCOMPARE(run("eval mazes --rows mine.csv").code, 2);
        QCOMPARE(m_folder.read("mine.csv"), "map,start_x\n");
    }

    void scenariosTakeAModel()
    {
        m_folder.write("bend.map", "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n");
        m_folder.write("bend.scen",
                       "version 1\n0\tbend.map\t5\t3\t0\t0\t4\t2\t6\n0\tbend.map\t5\t3\t2\t0\t2\t2\t6\n");
        const Finished scored = run("eval bend.scen --model guide.safetensors --json");
        QCOMPARE(scored["moves"], "octile");
        QCOMPARE(scored["problems"], 2);
        QCOMPARE(scored["length"], 6);
        const Finished checked = run("scen bend.scen --model guide.safetensors --json");
        QCOMPARE(checked.code, 0);
        QVERIFY(checked["coarse_nodes"].toDouble() > 0);
    }
};

static const bool registered = registerSuite<GuideCommandsTest>();

} // namespace astarscope::test

#include "guide_commands_test.moc"
