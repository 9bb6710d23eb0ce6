#include "core/formats/arrays/npz.h"
#include "core/storage/input_file.h"
#include "tests/app/program.h"
#include "tests/support/snapshot_samples.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonObject>

namespace astarscope::test {

class CommandLineTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) { return runProgram(m_folder, arguments); }

private slots:
    void initTestCase()
    {
        copy_file(sourcePath("maps/rooms.png"), m_folder / "rooms.png");
        create_symlink(m_folder / "rooms.png", m_folder / "link.png");
        m_folder.write("walled.pgm", "P2 4 2 1\n1 1 0 1\n1 1 0 1\n");
    }

    void explainsAndExportsASnapshot()
    {
        m_folder.write("oom.pickle", pickled::loopThatRunsOut("<b>&.py"));
        const Finished explained = run("explain oom.pickle --json");
        QCOMPARE(explained["oom"]["event"], 81);
        QCOMPARE(explained["devices"][1]["allocated_bytes"], 512);
        for (const auto& [plot, text] : {std::pair{"lines", "out of memory at event 81"},
                                         std::pair{"segments --step 20", "Segment, at event 20"}}) {
            QCOMPARE(run(QString("export oom.pickle --device cuda:0 -o out.svg --plot ") + plot).code, 0);
            const QString figure = readFile(m_folder / "out.svg", 1 << 24).c_str();
            VERIFY_CONTAINS(figure, text);
            VERIFY_CONTAINS(figure, "&lt;b&gt;&amp;.py:2");
        }
        VERIFY_CONTAINS(run("export oom.pickle --device cuda:2 -o out.svg").err, "it has cuda:0, cuda:1");
        VERIFY_CONTAINS(run("export oom.pickle --plot epochs -o out.svg").err,
                        "a snapshot has no plot 'epochs'");
    }

    void explainsARun()
    {
        copy_file(sourcePath("tests/data/run-v1-profile.jsonl"), m_folder / "profile.jsonl");
        const Finished explained = run("explain profile.jsonl --json");
        QCOMPARE(explained.code, 0);
        QCOMPARE(explained["verdict"], "per_step_growth");
        QCOMPARE(explained["oom"]["phase"], "forward");
        QCOMPARE(explained["holders"][0]["file"], "loop.py");
        QCOMPARE(explained["holders"][0]["bytes_per_step"], 4096);
        VERIFY_CONTAINS(run("explain profile.jsonl").out,
                        "4 KiB  loop.py:7  state = (state * weight).tanh()");
        VERIFY_CONTAINS(run("export profile.jsonl --epoch 3 -o out.svg").err,
                        "no batch of epoch 3 was traced");
        const Finished refused = run("explain walled.pgm");
        QCOMPARE(refused.code, 2);
        VERIFY_CONTAINS(refused.err, "this is not a run file");
    }

    void generatesMapsAndDescribesThem()
    {
        QCOMPARE(run("generate traps --size 50x30 --count 2 --seed 010 --out made/maps").code, 0);
        const Finished info = run("info made/maps/traps_0001.png --json");
        QCOMPARE(info["width"], 50);
        QCOMPARE(info["height"], 30);
        QCOMPARE(info["free"].toInt(),
                 generateMap(MapKind::Traps, {50, 30}, std::uint64_t{10} << 32 | 1).count(Cell::Free));
        QCOMPARE(info["occupied"].toInt() + info["free"].toInt(), 1500);
        QCOMPARE(info["unknown"], 0);
        QCOMPARE(info["graded"], 0);
    }

    void sparseFindsThePathAndTheGradient()
    {
        const Finished sparse =
            run("search rooms.png --backward --budget 256MiB --json --out result.npz --run sparse.jsonl");
        QCOMPARE(sparse.code, 0);
        QCOMPARE(sparse.err, "");
        QCOMPARE(sparse["status"], "found");
        QCOMPARE(sparse["device"], "cpu");
        QCOMPARE(sparse["memory"], "host memory");
        QVERIFY(sparse["device_reason"] != "");
        QCOMPARE(sparse["engine"], "sparse");
        QVERIFY(sparse["oom"].isNull());
        QVERIFY(sparse["seconds"].toDouble() > 0);
        QCOMPARE(sparse["memory_stats"].toObject().size(), 123);

        const NpzArrays arrays = readNpz(m_folder / "result.npz");
        const auto sumOf = [&](const char* name) {
            const std::vector<double> values = arrays.at(name).values<double>();
            return std::accumulate(values.begin(), values.end(), 0.0,
                                   [](double sum, double value) { return sum + std::abs(value); });
        };
        QCOMPARE(arrays.at("order").size(), sparse["steps"].toInt());
        QCOMPARE(sumOf("history"), sparse["steps"].toDouble());
        QCOMPARE(sumOf("path"), sparse["path_moves"].toDouble() + 1);
        QCOMPARE(sumOf("cost"), 80'000);
        QCOMPARE(arrays.at("grad").shape(), (Shape{200, 400}));
        QVERIFY(sumOf("grad") > 0);
        QVERIFY(sparse["path_length"].toDouble() > sparse["path_moves"].toDouble());
    }

    void denseRunsOutAndItsRunStillExports()
    {
        const Finished forecast =
            run("search rooms.png --engine dense --backward --budget 256MiB --json --forecast");
        const Finished dense =
            run("search rooms.png --engine dense --backward --budget 256MiB --json --run dense.jsonl");
        QCOMPARE(dense.code, 3);
        QCOMPARE(dense["status"], "out_of_memory");
        QCOMPARE(dense["oom"]["step"], forecast["forecast"]["oom_step"]);
        for (const QString& part : QStringList{QString("step %1").arg(dense["oom"]["step"].toInt()),
                                               "313 KiB", "budget of 256 MiB", "--engine sparse"})
            VERIFY_CONTAINS(dense.err, part);

        for (const auto& [name, start] : {std::pair{"a.png", "\x89PNG"}, std::pair{"a.PDF", "%PDF"},
                                          std::pair{"a.svg", "<?xml"}, std::pair{"a.csv", "step,"}}) {
            QCOMPARE(run(QString("export dense.jsonl --plot steps -o ") + name).code, 0);
            QVERIFY2(m_folder.read(name).starts_with(start), name);
        }
        VERIFY_CONTAINS(QString::fromStdString(m_folder.read("a.csv")), "cache_release retry oom");

        const QString options =
            " --title Memory --series allocated,budget --x-max 800 --y-max 1GiB --font-size 9 -o b.svg";
        QCOMPARE(run("export --name Theirs dense.jsonl" + options).code, 0);
        for (const char* text : {"Theirs: out of memory", ">Memory<", "1,000"})
            VERIFY_CONTAINS(QString::fromStdString(m_folder.read("b.svg")), text);
        VERIFY_CONTAINS(run("export dense.jsonl dense.jsonl --name Theirs" + options).err,
                        "once for each run");
    }

    void takesCostsAndAnUpstreamGradient()
    {
        m_folder.write("cost.npy", NpyArray({2, 4}, std::vector<double>{1, 9, 1, 1, 0, 1, 1, 1}).content());
        m_folder.write("upstream.npy",
                       NpyArray({2, 4}, std::vector<float>{0, -1, 0, 0, 0, 0, 0, 0}).content());
        QCOMPARE(run("search walled.pgm --start 0,0 --goal 1,1 --moves four --cost cost.npy --upstream "
                     "upstream.npy --out small.npz")
                     .code,
                 0);
        const NpzArrays arrays = readNpz(m_folder / "small.npz");
        QCOMPARE(arrays.at("order").values<int>(), (std::vector{0, 4, 5}));
        QVERIFY(arrays.at("grad")[1] > 0);
    }

    void trainsResumesScoresAndUsesAModel()
    {
        QCOMPARE(run("generate traps --size 24x16 --count 12 --out data").code, 0);
        const QString train = "train data --encoder unet --batch-size 4 --json --out ";
        const Finished whole = run(train + "whole --epochs 3");
        QCOMPARE(whole.code, 0);
        QCOMPARE(whole["epochs"], 3);
        QCOMPARE(whole["num_ooms"], 0);
        QVERIFY(whole["peak_allocated_bytes"].toInt() > 0);

        QCOMPARE(run(train + "paused --epochs 1").code, 0);
        VERIFY_CONTAINS(run(train + "paused --epochs 3").err, "--resume");
        QCOMPARE(run(train + "paused --epochs 3 --resume").code, 0);
        QVERIFY(m_folder.read("paused/last.safetensors") == m_folder.read("whole/last.safetensors"));
        remove(m_folder / "paused/last.safetensors");
        VERIFY_CONTAINS(run(train + "paused").err, "holds an earlier run"); // Its best model is still there.
        QCOMPARE(run("export paused/run.jsonl --plot epochs -o epochs.csv").code, 0);
        QVERIFY(m_folder.read("epochs.csv")
                    .starts_with("epoch,peak_allocated_bytes,allocated_bytes,reserved_bytes,"));
        QCOMPARE(QString::fromStdString(m_folder.read("epochs.csv")).count('\n'), 4);
        QCOMPARE(run("export paused/run.jsonl -o epochs.svg").code, 0);
        VERIFY_CONTAINS(QString::fromStdString(m_folder.read("epochs.svg")), "Epoch");

        const Finished scores = run("eval data --model whole/best.safetensors --json");
        QVERIFY(scores["opt"].isDouble());
        QVERIFY(scores["exp"].isDouble());
        QVERIFY(scores["hmean"].isDouble());
        QVERIFY(scores["length_ratio"].toDouble() > 0.999);
        QCOMPARE(run("search data/traps_0000.png --model whole/best.safetensors --out learned.npz").code, 0);
        const std::vector<float> costs = readNpz(m_folder / "learned.npz").at("cost").values<float>();
        QVERIFY(costs[0] > 0);
        QVERIFY(costs[0] < 1);
        QVERIFY(costs[0] != costs[50]);
    }

    void searchesThatFallShortExitWithOne()
    {
        const Finished walled = run("search walled.pgm --start 0,0 --goal 3,0 --backward --json");
        QCOMPARE(walled.code, 1);
        QCOMPARE(walled["status"], "no_path");
        QCOMPARE(walled["steps"], 4);
        QCOMPARE(walled["path_moves"], 0);
        const Finished limited = run("search rooms.png --max-steps 10 --json");
        QCOMPARE(limited.code, 1);
        QCOMPARE(limited["status"], "step_limit");
        QCOMPARE(limited["steps"], 10);
    }

    void doctorChecksTheCpuAndExplainsTheMissingGpu()
    {
        const Finished doctor = run("doctor --json");
        QCOMPARE(doctor.code, 0);
        QCOMPARE(doctor["healthy"], true);
        QVERIFY(doctor["why_no_gpu"] != "");
        QVERIFY(doctor["devices"][0]["checks"].toArray().size() > 5);
        QCOMPARE(run("search rooms.png --device cuda").code, 4);
    }

    void badInputIsNamedAndLosesNothing_data()
    {
        m_folder.write("nan.npy", NpyArray({2, 4}, std::vector<float>{1, 1, 1, 1, 1, NAN, 1, 1}).content());
        m_folder.write("kept.jsonl", "precious");
        QTest::addColumn<QString>("cause");
        QTest::newRow("search walled.pgm --start 2,0 --run kept.jsonl --force") << "start 2,0 is in a wall";
        QTest::newRow("search walled.pgm --goal 4,0 --run kept.jsonl --force") << "goal 4,0 is off the map";
        QTest::newRow("search walled.pgm --cost nan.npy --run kept.jsonl --force") << "cost at 1,1 is NaN";
        QTest::newRow("search rooms.png --cost nan.npy") << "needs (200, 400)";
        QTest::newRow("search walled.pgm --run kept.jsonl --force --out absent/a.npz")
            << "cannot write absent/a.npz";
        QTest::newRow("search walled.pgm --run ./walled.pgm") << "would replace";
        QTest::newRow("search walled.pgm --run rooms.png") << "will not be replaced";
        QTest::newRow("search walled.pgm --run link.png") << "will not be replaced";
        QTest::newRow("search absent.png") << "absent.png: No such file";
        QTest::newRow("search walled.pgm --budget lots") << "like 512MiB";
        QTest::newRow("search walled.pgm --engine quick") << "sparse,dense";
        QTest::newRow("generate maze --size 9000x9000 --out big") << "past the limit";
        QTest::newRow("export kept.jsonl -o a.png") << "not a run file";
        QTest::newRow("serach") << "neither a file nor a subcommand";
        QTest::newRow("rooms.png") << "no display";
    }

    void badInputIsNamedAndLosesNothing()
    {
        QFETCH(QString, cause);
        const Finished refused = run(QTest::currentDataTag());
        QCOMPARE(refused.code, 2);
        QCOMPARE(refused.out, "");
        VERIFY_CONTAINS(refused.err, cause);
        QCOMPARE(m_folder.read("kept.jsonl"), "precious");
    }
};

static const bool registered = registerSuite<CommandLineTest>();

} // namespace astarscope::test

#include "command_line_test.moc"
