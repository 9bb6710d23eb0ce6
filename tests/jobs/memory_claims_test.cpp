#include "core/device/devices.h"
#include "core/formats/map_file.h"
#include "core/jobs/forecast.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

SearchJob longSearch(Engine engine)
{
    const OccupancyMap map = readMap(sourcePath("maps/rooms.png")).map;
    return {.search = {.mapName = "rooms.png",
                       .map = map,
                       .endpoints = defaultEndpoints(map),
                       .options = {.engine = engine},
                       .loss = Loss::L1}};
}

} // namespace

/// What the README says of memory, at full size on the CPU.
class MemoryClaimsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_cpu = openCpu();

private slots:
    void sparseStaysFlatThroughALongSearch()
    {
        const RecordedJob sparse = record(longSearch(Engine::Sparse), *m_cpu, 256 * mebibyte);
        QCOMPARE(sparse.result.status, SearchStatus::Found);
        QVERIFY(sparse.result.trace.steps() > 25'000);
        QVERIFY(std::any_of(sparse.result.gradient.begin(), sparse.result.gradient.end(),
                            [](float value) { return std::isnormal(value); }));
        VERIFY_AT_MOST(sparse.result.memory.requestedBytes.all.peak, 40 * 400 * 200);
        QCOMPARE(sparse.result.memory.allocatedBytes.all.peak, sparse.run.memory().sampleAt(0).allocated);
    }

    void denseRunsOutAndSaysWhatWouldFit()
    {
        SearchJob job = longSearch(Engine::Dense);
        const RecordedJob dense = record(job, *m_cpu, 256 * mebibyte);
        QCOMPARE(dense.result.outcome, Outcome::OutOfMemory);
        const OomEvent& oom = dense.run.oom().value();
        QCOMPARE(oom.report.stamp, (Stamp{.phase = Phase::Forward, .step = dense.result.trace.steps() + 1}));
        QCOMPARE(oom.report.cause, OomCause::Budget);
        QCOMPARE(oom.report.requested, 4 * 400 * 200);
        QCOMPARE(oom.report.topOwners().front(), Owner::SavedSteps);
        QCOMPARE(oom.mapName, "rooms.png");
        std::vector<EventKind> events;
        for (const RunEvent& event : dense.run.events())
            events.push_back(event.kind);
        QCOMPARE(events, (std::vector{EventKind::CacheRelease, EventKind::Retry, EventKind::OutOfMemory}));

        QCOMPARE(record(longSearch(Engine::Sparse), *m_cpu, oom.sparseBudget).result.outcome, Outcome::Done);
        job.search.options.maxSteps = oom.fittingSteps;
        QCOMPARE(record(job, *m_cpu, 256 * mebibyte).result.outcome, Outcome::Done);
    }

    void theAdviceCoversCostsThatKeepMostCellsOpen()
    {
        SearchJob job{.search = {.map = OccupancyMap({400, 200}, Cell::Free),
                                 .endpoints = {{0, 0}, {399, 199}},
                                 .loss = Loss::L1}};
        for (int cell = 0; cell < 400 * 200; ++cell)
            job.search.cost.push_back(cell % 400 % 3 == 0 || cell < 400 ? 0 : 1e4);
        job.search.cost.back() = 9e3;
        const OomEvent oom =
            record(job, *m_cpu, forecast(shapeOf(job.search), gibibyte).reservedBytes).result.oom.value();
        VERIFY_CONTAINS(oom.message.c_str(), "Out of host memory");
        QCOMPARE(record(job, *m_cpu, oom.sparseBudget).result.outcome, Outcome::Done);
    }

    void forecastAndResidentMemoryAgreeWithTheRun_data()
    {
        QTest::addColumn<QSize>("size");
        QTest::addColumn<int>("mebibytes");
        QTest::newRow("six steps to a small segment") << QSize(400, 200) << 256;
        QTest::newRow("a third of each segment unused") << QSize(420, 420) << 301;
        QTest::newRow("large pool") << QSize(900, 700) << 512;
        QTest::newRow("a segment for each step") << QSize(2000, 1400) << 400;
    }

    void forecastAndResidentMemoryAgreeWithTheRun()
    {
        QFETCH(QSize, size);
        QFETCH(int, mebibytes);
        SearchJob job = roomsJob({size.width(), size.height()}, Engine::Dense);
        job.search.loss = Loss::Upstream;
        job.upstream.resize(job.search.map.cells.size());
        const std::int64_t before = m_cpu->memory().used;
        {
            CachingAllocator allocator(*m_cpu, mebibytes * mebibyte);
            const OomReport report = runSearchJob(job, *m_cpu, allocator).oom.value().report;
            QCOMPARE(forecast(shapeOf(job.search), allocator.budget()).oomStep, report.stamp.step);
            VERIFY_AT_MOST(10 * std::abs(m_cpu->memory().used - before - report.reserved), report.reserved);
            allocator.emptyCache();
            VERIFY_AT_MOST(10 * (m_cpu->memory().used - before), report.reserved);
        }
    }

    void theLargestBatchFitsAndTheNextDoesNot()
    {
        constexpr std::int64_t budget = 120 * mebibyte;
        const JobShape shape{
            {100, 80}, {.engine = Engine::Dense, .maxSteps = 100, .saveForBackward = true}, Loss::Upstream};
        const auto solveBatch = [&](std::int64_t maps) {
            CachingAllocator allocator(*m_cpu, budget);
            solve(*m_cpu, allocator, sampleBatch(MapKind::Maze, shape.size, static_cast<int>(maps), 0, 1),
                  shape.options);
        };
        const std::int64_t largest = forecast(shape, budget).largestBatch;
        QVERIFY(largest > 10);
        QVERIFY_THROWS_NO_EXCEPTION(solveBatch(largest));
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, solveBatch(largest + 1));
    }
};

static const bool registered = registerSuite<MemoryClaimsTest>();

} // namespace astarscope::test

#include "memory_claims_test.moc"
