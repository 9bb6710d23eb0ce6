#include "core/formats/dataset_file.h"
#include "core/formats/model_file.h"
#include "core/jobs/published_forecast.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QJsonObject>

namespace astarscope::test {

/// The figures of jobs that have an encoder, as the program prints them.
class EncoderForecastTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) { return runProgram(m_folder, arguments + " --json"); }

private slots:
    void initTestCase()
    {
        QCOMPARE(run("generate rooms --size 120x80 --count 7 --out data").code, 0);
        writeModel(m_folder / "cnn.safetensors", Model({EncoderKind::Cnn}, 1));
        writeModel(m_folder / "unet.safetensors", Model({EncoderKind::Unet}, 1));
    }

    void aSearchCountsItsEncoder_data()
    {
        QTest::addColumn<QString>("encoder");
        QTest::newRow("cnn") << "cnn";
        QTest::newRow("unet") << "unet";
    }

    void aSearchCountsItsEncoder()
    {
        QFETCH(const QString, encoder);
        copy_file(sourcePath("maps/rooms.png"), m_folder / "rooms.png",
                  std::filesystem::copy_options::skip_existing);
        const QString search =
            "search rooms.png --backward --run run.jsonl --model " + encoder + ".safetensors";
        const Finished fitting = run(search + " --budget 1GiB");
        const double reserved = fitting["memory_stats"]["reserved_bytes.all.peak"].toDouble();
        QCOMPARE(fitting["forecast"]["reserved_bytes"].toDouble(), reserved);
        QVERIFY(reserved >
                3 * run("search rooms.png --backward")["memory_stats"]["reserved_bytes.all.peak"].toDouble());
        const Run recorded = readRun(m_folder / "run.jsonl");
        QCOMPARE(recorded.memory().sampleAt(0).peakReserved, reserved);
        QCOMPARE(recorded.search()->start().cost.size(), 80'000);

        const Finished tight = run(search + " --engine dense --budget 8MiB");
        QCOMPARE(tight.code, 3);
        QCOMPARE(tight["oom"]["phase"], "encoder_forward");
        QCOMPARE(tight["forecast"]["oom_step"], 0);
        QCOMPARE(tight["oom"]["remedy"].toString().section(", or", 0, 0).remove('.'),
                 QString("To fit, raise the budget: this search needs %1 MiB").arg(reserved / mebibyte));
        QCOMPARE(readRun(m_folder / "run.jsonl").end()->outcome, Outcome::OutOfMemory);
    }

    void aSearchCountsItsGuide()
    {
        writeModel(m_folder / "guide.safetensors", Model({EncoderKind::Guide}, 1));
        QCOMPARE(run("generate rooms --size 1200x800 --out large").code, 0);
        const Finished guided = run("search large/rooms_0000.png --model guide.safetensors --backward");
        const double reserved = guided["memory_stats"]["reserved_bytes.all.peak"].toDouble();
        VERIFY_AT_MOST(std::abs(guided["forecast"]["reserved_bytes"].toDouble() - reserved), 0.1 * reserved);
    }

    /// The peaks are those that PyTorch 2.13's profiler saw on a CPU, for one pass of
    /// omron-sinicx/neural-astar.
    void thePublishedCodeIsForecast_data()
    {
        QTest::addColumn<int>("maps");
        QTest::addColumn<int>("side");
        QTest::addColumn<int>("steps");
        QTest::addColumn<int>("encoderDepth");
        QTest::addColumn<int>("traced");
        QTest::newRow("a short search") << 4 << 64 << 10 << 0 << 4'392'132;
        QTest::newRow("a long search") << 1 << 128 << 200 << 0 << 54'335'032;
        QTest::newRow("the encoder's backward pass is the peak") << 8 << 32 << 10 << 4 << 50'774'624;
        QTest::newRow("the steps are the peak") << 8 << 32 << 256 << 4 << 67'485'136;
        QTest::newRow("a shallow encoder") << 4 << 64 << 400 << 2 << 119'570'032;
    }

    void thePublishedCodeIsForecast()
    {
        QFETCH(const int, maps);
        QFETCH(const int, side);
        QFETCH(const int, steps);
        QFETCH(const int, encoderDepth);
        QFETCH(const int, traced);
        const Model encoder({EncoderKind::Cnn, encoderDepth == 2 ? std::vector{32, 64} : std::vector<int>()},
                            0);
        const PublishedForecast published = forecastPublished(
            {{side, side}, maps, steps, encoderDepth > 0 ? &encoder : nullptr}, 1024 * mebibyte);
        VERIFY_AT_MOST(std::abs(static_cast<double>(published.peakAllocatedBytes - traced)), 0.05 * traced);
    }

    void aTrainingIsForecast_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<bool>("splits");
        QTest::newRow("cnn") << "--encoder cnn --budget 1GiB" << false;
        QTest::newRow("unet") << "--encoder unet --budget 1GiB" << false;
        QTest::newRow("guide") << "--encoder guide --budget 1GiB" << false;
        QTest::newRow("cnn, split") << "--encoder cnn --budget 160MiB" << true;
        QTest::newRow("dense") << "--encoder unet --engine dense --max-steps 90 --budget 1GiB" << false;
    }

    void aTrainingIsForecast()
    {
        QFETCH(const QString, options);
        QFETCH(const bool, splits);
        const QString train = "train data --batch-size 4 --epochs 2 " + options;
        const QJsonValue projected = run(train + " --forecast")["forecast"];
        remove_all(m_folder / "out");
        QCOMPARE(run(train + " --out out").code, 0);

        const Run recorded = readRun(m_folder / "out/run.jsonl");
        std::int64_t reserved = recorded.epochs().back().reserved;
        for (const BatchEnd& batch : recorded.batches())
            reserved = std::max(reserved, batch.reserved);
        VERIFY_AT_MOST(std::abs(projected["reserved_bytes"].toDouble() - reserved), 0.1 * reserved);
        QCOMPARE(projected["chunk"].toInt(), readCheckpoint(m_folder / "out/last.safetensors").chunk);
        QCOMPARE(projected["largest_batch"].toInt() < 4, splits);
    }

    void theLargestBatchOfASearchWithAModelIsTrainings()
    {
        const Finished projected =
            run("search data/rooms_0000.png --model cnn.safetensors --budget 160MiB --forecast");
        QCOMPARE(projected["forecast"]["largest_batch"],
                 run("train data --encoder cnn --budget 160MiB --forecast")["forecast"]["largest_batch"]);
        VERIFY_CONTAINS(runProgram(m_folder, "train data --encoder cnn --budget 8MiB --forecast").out,
                        "does not fit 8 MiB: one map needs");
    }

    void rowsShareTheirMapAndCountAsOne()
    {
        std::string table = "map,start_x,start_y,goal_x,goal_y\n";
        for (const char* split : {"rows/train", "rows/test"}) {
            create_directories(m_folder / split);
            writeMapImage(m_folder / split / "open.png", OccupancyMap({30, 20}, Cell::Free));
            for (int row = 0; row < 10; ++row)
                table += "open.png," + std::to_string(row) + ",0,29,19\n";
            m_folder.write(std::string(split) + "/problems.csv", table);
        }
        const Dataset shared = readDataset(m_folder / "rows", Moves::Moore);
        QCOMPARE(shared.test.size(), 20);
        QCOMPARE(&shared.test.front().grid(), &shared.test.back().grid());
        QVERIFY(shared.test.front().map.cells.empty());
        QCOMPARE(run("eval rows --model unet.safetensors")["maps"], 1);
    }
};

static const bool registered = registerSuite<EncoderForecastTest>();

} // namespace astarscope::test

#include "encoder_forecast_test.moc"
