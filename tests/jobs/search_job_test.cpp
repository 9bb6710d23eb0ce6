#include "core/jobs/forecast.h"
#include "core/memory/size_rules.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <numeric>

namespace astarscope::test {
namespace {

constexpr GridSize small{16, 12};

/// Turns one request into more than any budget.
class SabotagedAllocator final : public CachingAllocator {
public:
    SabotagedAllocator(Device& device, std::int64_t failing)
        : CachingAllocator(device, 8 * mebibyte), m_untilFailure(failing)
    {
    }

    Allocation allocate(std::size_t bytes, Owner owner) override
    {
        return CachingAllocator::allocate(bytes > 0 && m_untilFailure-- == 0 ? gibibyte : bytes, owner);
    }

private:
    std::int64_t m_untilFailure;
};

} // namespace

class SearchJobTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device = openTestDevice();

private slots:
    void survivesTheFailureOfEachAllocation()
    {
        for (const Engine engine : enumValues<Engine>()) {
            SearchJob job{.search = searchFromText({"S.#..", "..#.G", "....."})};
            job.search.options = {.engine = engine, .horizon = Horizon::Limit};
            job.search.loss = Loss::L1;
            job.search.cost.assign(15, 0.5F);
            const SearchResult whole = record(job, *m_device, 8 * mebibyte).result;
            QVERIFY(whole.memory.allocation.all.allocated > 15);

            for (std::int64_t failing = 0; failing < whole.memory.allocation.all.allocated; ++failing) {
                SabotagedAllocator allocator(*m_device, failing);
                Run run;
                const SearchResult result =
                    runSearchJob(job, *m_device, allocator, [&](const std::vector<Record>& records) {
                        for (const Record& record : records)
                            run.append(record);
                    });
                QCOMPARE(result.outcome, Outcome::OutOfMemory);
                QVERIFY(run.oom());
                QVERIFY(run.end());
                QVERIFY(result.gradient.empty());
                QCOMPARE(allocator.stats().allocatedBytes.all.current, 0);
                QCOMPARE(runSearchJob(job, *m_device, allocator).gradient, whole.gradient);
            }
        }
    }

    void recordsReproduceTheAllocatorAndTheSearch()
    {
        const RecordedJob dense = record(roomsJob(small, Engine::Dense), *m_device, 8 * mebibyte);
        const Run& run = dense.run;
        QCOMPARE(run.memory().statsAt(Run::cleanupPosition), dense.result.memory);
        QCOMPARE(dense.result.memory.allocatedBytes.all.current, 0);
        QCOMPARE(run.search()->trace().order, dense.result.trace.order);
        QVERIFY(run.search()->pathAt(run.lastPosition()) == dense.result.path);

        const std::int32_t steps = run.forwardSteps();
        QCOMPARE(run.lastPosition(), 2 * steps);
        for (std::int32_t position = 0; position <= 2 * steps; ++position) {
            const MemorySample sample = run.memory().sampleAt(position);
            QCOMPARE(sample.byOwner[Owner::SavedSteps],
                     blockSizeFor(std::int64_t{4} * small.cells()) * (steps - std::abs(steps - position)));
            QCOMPARE(sample.byOwner[Owner::Workspace], 0);
            QCOMPARE(run.stampAt(position).phase == Phase::Backward, position > steps);
        }
    }

    void noEngineSavesStepsWithoutABackwardPass()
    {
        SearchJob job = roomsJob(small, Engine::Dense);
        job.search.loss = Loss::None;
        const RecordedJob dense = record(job, *m_device, 8 * mebibyte);
        QCOMPARE(dense.run.memory().sampleAt(dense.run.lastPosition()).allocated,
                 dense.run.memory().sampleAt(0).allocated);
        QVERIFY(dense.result.gradient.empty());
    }

    void stopsWhenAsked()
    {
        std::stop_source source;
        CachingAllocator allocator(*m_device, 8 * mebibyte);
        std::vector<Record> last;
        const auto stopAfterSomeSteps = [&](std::vector<Record> records) {
            if (std::any_of(records.begin(), records.end(),
                            [](const Record& record) { return std::holds_alternative<SearchSteps>(record); }))
                source.request_stop();
            last = std::move(records);
        };
        const SearchResult result = runSearchJob(roomsJob(small, Engine::Dense), *m_device, allocator,
                                                 stopAfterSomeSteps, source.get_token());
        QCOMPARE(result.trace.steps(), 1);
        QCOMPARE(std::get<RunEnd>(last.back()).outcome, Outcome::Cancelled);
        QCOMPARE(result.memory.allocatedBytes.all.current, 0);
    }

    void aPacedJobHoldsWhatItsRecordsShowAtEveryStep()
    {
        for (const Engine engine : enumValues<Engine>()) {
            SearchJob job = roomsJob(small, engine);
            const RecordedJob whole = record(job, *m_device, 8 * mebibyte);
            CachingAllocator allocator(*m_device, 8 * mebibyte);
            Run run;
            std::vector<std::int32_t> positions;
            std::vector<std::int64_t> unrecordedBytes;
            job.pace = [&](std::int32_t reached) {
                positions.push_back(run.lastPosition());
                unrecordedBytes.push_back(allocator.stats().allocatedBytes.all.current -
                                          run.memory().sampleAt(reached).allocated);
                return reached + 1;
            };
            const auto sink = [&](const std::vector<Record>& records) {
                for (const Record& record : records)
                    run.append(record);
            };
            QCOMPARE(runSearchJob(job, *m_device, allocator, sink).gradient, whole.result.gradient);

            std::vector<std::int32_t> everyPosition(whole.run.lastPosition());
            std::iota(everyPosition.begin(), everyPosition.end(), 0);
            QCOMPARE(positions, everyPosition);
            QCOMPARE(unrecordedBytes, std::vector<std::int64_t>(positions.size()));
        }
    }

    void forecastKnowsTheFixedBytesOfEveryKindOfJob()
    {
        for (const Engine engine : enumValues<Engine>()) {
            for (const Loss loss : enumValues<Loss>()) {
                SearchJob job = roomsJob({50, 40}, engine);
                job.search.options.maxSteps = 3;
                job.search.loss = loss;
                job.upstream.resize(2000);
                job.search.cost.resize(loss == Loss::Upstream ? 2000 : 0);
                QCOMPARE(forecast(shapeOf(job.search), gibibyte).fixedBytes,
                         record(job, *m_device, gibibyte).run.memory().sampleAt(0).allocated);
            }
        }
    }
};

static const bool registered = registerSuite<SearchJobTest>();

} // namespace astarscope::test

#include "search_job_test.moc"
