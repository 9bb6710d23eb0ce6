#include "core/memory/size_rules.h"
#include "core/profiler/explanation.h"
#include "core/records/record_json.h"
#include "core/records/run_reader.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <random>

namespace astarscope::test {
namespace {

/// Another program's training, with so many MiB left after each epoch.
Run trainingWith(const std::vector<double>& floors, Engine engine = Engine::Sparse)
{
    Run run;
    run.append(RunStart{.budget = 8 * gibibyte});
    run.append(TrainingStart{.engine = engine});
    for (std::int32_t epoch = 0; const double floor : floors) {
        const auto bytes = static_cast<std::int64_t>(floor * mebibyte);
        run.append(EpochEnd{.epoch = ++epoch, .peakAllocated = bytes, .allocated = bytes, .reserved = bytes});
    }
    return run;
}

std::string_view verdictOn(const std::vector<double>& floors)
{
    return explain(trainingWith(floors)).verdict.name;
}

} // namespace

class ExplanationTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

private slots:
    void retentionNeedsEvidence()
    {
        QCOMPARE(verdictOn({400, 450, 500}), "retention");
        QCOMPARE(verdictOn({100, 400, 420, 440, 460, 480}), "retention");
        QCOMPARE(verdictOn({400, 403, 405}), "flat");
        QCOMPARE(verdictOn({400, 500, 501}), "flat");
        QCOMPARE(verdictOn({400, 400, 400, 400, 400, 600}), "flat");
        QCOMPARE(verdictOn({400, 500}), "too_short");
        QCOMPARE(verdictOn({400}), "too_short");
        QCOMPARE(verdictOn({}), "too_short");
    }

    void aSlowLeakShowsThroughNoiseAndAWarmUpDoesNot()
    {
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed)
        std::uniform_real_distribution noise(-2.0, 2.0);
        for (int round = 0; round < 100; ++round) {
            std::vector<double> healthy;
            std::vector<double> leaking;
            for (int epoch = 0; epoch < 30; ++epoch) {
                healthy.push_back(400 + 20 * std::min(epoch, 4) + noise(random));
                leaking.push_back(healthy.back() + 4 * epoch);
            }
            QCOMPARE(verdictOn(healthy), "flat");
            QCOMPARE(verdictOn(leaking), "retention");
        }
    }

    void thePublishedSearchIsNeverFlat()
    {
        QCOMPARE(explain(trainingWith({400, 400, 400}, Engine::Dense)).verdict.name, "per_step_growth");
    }

    void fragmentationIsToldFromAHighPeak()
    {
        for (const auto& [cause, verdict] : {std::pair{OomCause::Fragmentation, "fragmentation"},
                                             std::pair{OomCause::Budget, "high_peak"}}) {
            Run run = trainingWith({400, 400});
            run.append(OomEvent{.report = {.cause = cause, .allocated = gibibyte, .reserved = 8 * gibibyte}});
            run.append(RunEnd{Outcome::OutOfMemory});
            QCOMPARE(explain(run).verdict.name, verdict);
            QCOMPARE(explain(run).history.reserved, 8 * gibibyte);
        }
    }

    void aSearchIsExplainedByItsOwners()
    {
        const std::unique_ptr<Device> device = openTestDevice();
        const Explanation dense = explain(record(roomsJob({60, 40}, Engine::Dense), *device, gibibyte).run);
        QCOMPARE(dense.verdict.name, "per_step_growth");
        QCOMPARE(dense.history.peak.holders.front().place.source, "saved steps");
        VERIFY_AT_MOST(4 * 60 * 40, dense.history.peak.holders.front().bytesPerStep);
        const Explanation sparse = explain(record(roomsJob({60, 40}, Engine::Sparse), *device, gibibyte).run);
        QCOMPARE(sparse.verdict.name, "flat");
        VERIFY_AT_MOST(10 * sparse.history.peakAllocated, dense.history.peakAllocated);
    }

    void aStoredProfileNamesItsLineAndStep()
    {
        const Run run = readRun(sourcePath("tests/data/run-v1-profile.jsonl"));
        QCOMPARE(run.batches().front().profile->steps, 40);
        const Explanation explanation = explain(run);
        QCOMPARE(explanation.verdict.name, "per_step_growth");
        QCOMPARE(explanation.history.peak.holders.front().bytesPerStep, 4096);
        VERIFY_CONTAINS(explanation.summary.c_str(), "It ran out in epoch 2, at step 61, in loop.py:7.");
    }

    void aStoredProfileNamesItsKeeper()
    {
        const Explanation explanation = explain(readRun(sourcePath("tests/data/run-v1-keepers.jsonl")));
        QCOMPARE(explanation.verdict.name, "retention");
        VERIFY_CONTAINS(explanation.summary.c_str(), "history[\"error\"] keeps 88.7 MiB");
        QCOMPARE(explanation.toEdit->line, 24);
    }

    void aProfileIsWrittenAsItIsReadAndChecked()
    {
        const auto readBack = [&](const LineMemory& line) {
            const auto profile = std::make_shared<Profile>(Profile{.steps = 9, .lines = {line}});
            std::string text;
            for (const Record& record : std::vector<Record>{
                     RunStart{}, TrainingStart{}, BatchEnd{.epoch = 1, .batch = 1, .profile = profile}})
                text += toJson(record).oneLine() + '\n';
            return readRun(m_folder.write("run.jsonl", text)).batches().front().profile->lines.front();
        };
        const LineMemory line{{"<b>\"é\".py", 3, "f", "x = '\\n'"}, 90, 4, 1, 10, {0, 0, 9, 90}};
        QVERIFY(readBack(line) == line);
        for (const LineMemory& bad : {LineMemory{.atPeak = -1}, LineMemory{.byStep = {0, 0, 10, 5}},
                                      LineMemory{.byStep = {3, 0, 3, 5}}, LineMemory{.byStep = {0}}})
            QVERIFY_THROWS_EXCEPTION(InputError, readBack(bad));
    }
};

static const bool registered = registerSuite<ExplanationTest>();

} // namespace astarscope::test

#include "explanation_test.moc"
