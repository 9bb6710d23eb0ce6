#include "core/memory/buffer.h"
#include "core/memory/size_rules.h"
#include "core/search/backward_pass.h"
#include "tests/search/reference.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

bool isFinite(const std::vector<float>& values)
{
    return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
}

/// A batch with its arrays on the test device.
struct Staged {
    explicit Staged(const HostBatch& batch)
        : passable(toDevice(*device, allocator, batch.passable, Owner::Maps)),
          cost(toDevice(*device, allocator, batch.cost, Owner::Maps)),
          upstream(toDevice(*device, allocator, batch.upstream, Owner::Maps)),
          gradient(allocator, batch.passable.size(), Owner::Maps),
          problems{batch.size, batch.endpoints, passable.data(), cost.data()}
    {
    }

    Search start(const SearchOptions& options) { return {*device, allocator, problems, options}; }
    std::int64_t bytesOf(Owner owner) const { return allocator.stats().byOwner[owner]; }

    std::unique_ptr<Device> device = openTestDevice();
    CachingAllocator allocator{*device, 2 * mebibyte};
    Buffer<std::uint8_t> passable;
    Buffer<float> cost;
    Buffer<float> upstream;
    Buffer<float> gradient;
    Problems problems;
};

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

    static SearchOptions withGradient()
    {
        QFETCH_GLOBAL(int, engine);
        return {.engine = static_cast<Engine>(engine), .saveForBackward = true};
    }

    static bool isDense() { return withGradient().engine == Engine::Dense; }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("engine");
        for (const Engine engine : enumValues<Engine>())
            QTest::newRow(std::string(nameOf(engine)).c_str()) << static_cast<int>(engine);
    }

    void breaksTiesByTheLowestIndex()
    {
        SearchOptions options = withGradient();
        options.moves = Moves::Four;
        const Solution solution = solveForTest(batchOf(searchFromText({"S.", ".G"})), options);
        QCOMPARE(solution.traces[0].order, (std::vector{0, 1, 2, 3}));
        QCOMPARE(solution.paths, (std::vector<std::uint8_t>{1, 1, 0, 1}));
    }

    void onlyMooreMovesCutCorners()
    {
        for (const Moves moves : enumValues<Moves>()) {
            SearchOptions options = withGradient();
            options.moves = moves;
            QCOMPARE(solveForTest(batchOf(searchFromText({"S#", "#G"})), options).statuses[0],
                     moves == Moves::Moore ? SearchStatus::Found : SearchStatus::NoPath);
        }
    }

    void unitCostPathsAreAsShortAsDijkstras()
    {
        for (int seed = 0; seed < (testsOnCpu() ? 120 : 6); ++seed) {
            const int side = testsOnCpu() ? 48 : 14;
            const HostBatch batch = sampleBatch(static_cast<MapKind>(seed % 4), {side, side - 3}, 1, 0, seed);
            const Moves moves = static_cast<Moves>(seed % 3);
            const Trace trace =
                solveForTest(batch, {.engine = withGradient().engine, .moves = moves}).traces[0];
            const std::vector<Point> path = trace.pathAtStep(trace.steps(), batch.size);
            QVERIFY(path.front() == batch.endpoints[0].start);
            QVERIFY(path.back() == batch.endpoints[0].goal);
            QCOMPARE(moves == Moves::Moore ? static_cast<double>(path.size() - 1) : pathLength(path),
                     dijkstraLength(batch, moves));
        }
    }

    // The published code fails on each of the next three, and on the long search in the jobs' tests.

    void crossesAMapTallerThanItsWidthSquared()
    {
        const HostBatch batch =
            batchOf({.map = OccupancyMap({4, 64}, Cell::Free), .endpoints = {{0, 0}, {3, 63}}});
        const Solution solution = solveForTest(batch, withGradient());
        QCOMPARE(solution.statuses[0], SearchStatus::Found);
        QCOMPARE(solution.totalSteps(), 64);
        QCOMPARE(std::count(solution.paths.begin(), solution.paths.end(), 1), 64);
    }

    void reportsAWalledOffGoal()
    {
        const Solution solution =
            solveForTest(batchOf(searchFromText({"S..#.", "...#G", "...#."})), withGradient());
        QCOMPARE(solution.statuses[0], SearchStatus::NoPath);
        QCOMPARE(std::count(solution.histories.begin(), solution.histories.end(), 1), 9);
        QCOMPARE(std::count(solution.paths.begin(), solution.paths.end(), 1), 0);
        QVERIFY(isFinite(solution.gradient));
        QVERIFY(solution.gradient[1] != 0);
    }

    void followsASerpentineWithoutUnderflow()
    {
        const int side = testsOnCpu() || !isDense() ? 64 : 20;
        SearchStart search{.map = OccupancyMap({side, side}, Cell::Free),
                           .endpoints = {{0, 0}, {0, side - 2}}};
        for (int y = 1; y < side; y += 2) {
            for (int x = 0; x < side - 1; ++x)
                search.map[{y % 4 == 1 ? x : x + 1, y}] = Cell::Occupied;
        }
        const HostBatch batch = batchOf(search);
        const Solution solution = solveForTest(batch, withGradient());
        QCOMPARE(solution.statuses[0], SearchStatus::Found);
        QVERIFY(std::count(solution.paths.begin(), solution.paths.end(), 1) > side * side * 45 / 100);
        VERIFY_AT_MOST(relativeError(solution.gradient, ReferenceSearch(batch, 0, {}).gradient(0)), 1e-5);
    }

    void growsTheOpenListWhenItMust()
    {
        if (isDense())
            QSKIP("Only the sparse engine has a heap");
        // Dear cells are opened and then shunned, so most of them wait until the end.
        HostBatch batch =
            batchOf({.map = OccupancyMap({70, 70}, Cell::Free), .endpoints = {{0, 0}, {69, 69}}});
        for (int cell = 0; cell < batch.size.cells(); ++cell)
            batch.cost.push_back(cell % 70 % 3 == 0 || cell < 70 ? 1 : 1000);
        batch.cost.back() = 900;
        Staged staged(batch);
        Search search = staged.start({});
        const std::int64_t before = staged.bytesOf(Owner::SearchState);
        search.finish();
        QVERIFY(staged.bytesOf(Owner::SearchState) > before);
        QCOMPARE(search.trace(0).order, ReferenceSearch(batch, 0, {}).order);
    }

    void pausesAndResumesAnywhere()
    {
        const HostBatch batch = sampleBatch(MapKind::Rooms, {18, 16}, 2, 2, 5);
        SearchOptions options = withGradient();
        options.horizon = Horizon::Limit;
        const Solution whole = solveForTest(batch, options);

        Staged staged(batch);
        Search search = staged.start(options);
        QVERIFY(!search.advance(0));
        int taken = 0;
        for (int steps = 1; !search.advance(steps); ++steps) {
            taken += steps;
            QCOMPARE(search.longestSteps(), taken);
        }
        QCOMPARE(search.trace(1).order, whole.traces[1].order);
        QCOMPARE(search.trace(1, 3).order.front(), whole.traces[1].order[3]);

        SavedSearch saved = std::move(search).save();
        BackwardPass backward(saved, staged.upstream.data(), staged.gradient.data());
        for (int steps = 1; !backward.advance(steps);)
            ++steps;
        QCOMPARE(toHost(*staged.device, staged.gradient), whole.gradient);
    }

    void resumesAfterRunningOutOfMemory()
    {
        if (!isDense())
            QSKIP("Only the dense engine grows with every step");
        const HostBatch batch = sampleBatch(MapKind::Rooms, {18, 16}, 1, 0, 5);
        Staged staged(batch);
        Search search = staged.start(withGradient());
        std::vector<Buffer<char>> ballast;
        ballast.emplace_back(staged.allocator, mebibyte, Owner::Activations);
        ballast.emplace_back(staged.allocator, mebibyte - 40 * kibibyte, Owner::Activations);

        QVERIFY_THROWS_EXCEPTION(OutOfMemory, search.finish());
        QVERIFY(search.steps(0) > 0);
        QVERIFY(!search.isFinished());
        ballast.clear();
        search.finish();
        SavedSearch saved = std::move(search).save();
        BackwardPass(saved, staged.upstream.data(), staged.gradient.data()).finish();
        QCOMPARE(toHost(*staged.device, staged.gradient), solveForTest(batch, withGradient()).gradient);
    }

    void savedStateLivesUntilBackwardOrUntilDropped()
    {
        Staged staged(sampleBatch(MapKind::Blocks, {12, 12}, 1, 1, 3));
        const auto saveOne = [&] {
            Search search = staged.start(withGradient());
            search.finish();
            return std::move(search).save();
        };
        const auto heldBytes = [&] {
            return staged.allocator.stats().allocatedBytes.all.current - staged.bytesOf(Owner::Maps);
        };

        SavedSearch saved = saveOne();
        const std::int64_t held = heldBytes();
        QVERIFY(held > 0);
        BackwardPass(saved, staged.upstream.data(), staged.gradient.data(), AfterBackward::Retain).finish();
        const std::vector<float> first = toHost(*staged.device, staged.gradient);
        QCOMPARE(heldBytes(), held);

        BackwardPass(saved, staged.upstream.data(), staged.gradient.data()).finish();
        QCOMPARE(toHost(*staged.device, staged.gradient), first);
        QCOMPARE(heldBytes(), 0);
        QVERIFY_THROWS_EXCEPTION(std::logic_error,
                                 BackwardPass(saved, staged.upstream.data(), staged.gradient.data()));

        saveOne();
        QCOMPARE(heldBytes(), 0);
    }

    void namesBadInput()
    {
        const auto errorOf = [](const std::function<void(HostBatch&, SearchOptions&)>& spoil) {
            HostBatch batch = batchOf(searchFromText({"S#.", "..G"}));
            batch.cost.assign(6, 1);
            SearchOptions options = withGradient();
            spoil(batch, options);
            return messageOf<InputError>([&] { solveForTest(batch, options); });
        };
        VERIFY_CONTAINS(errorOf([](auto& batch, auto&) {
                            batch.endpoints[0].start = {1, 0};
                        }),
                        "start 1,0 is in a wall");
        VERIFY_CONTAINS(errorOf([](auto& batch, auto&) {
                            batch.endpoints[0].goal = {1, 0};
                        }),
                        "goal 1,0 is in a wall");
        VERIFY_CONTAINS(errorOf([](auto& batch, auto&) {
                            batch.endpoints[0].goal = {3, 0};
                        }),
                        "goal 3,0 is off the map");
        VERIFY_CONTAINS(errorOf([](auto& batch, auto&) { batch.cost[4] = batch.cost[5] = NAN; }),
                        "cost at 1,1 is NaN");
        VERIFY_CONTAINS(errorOf([](auto& batch, auto&) { batch.cost[2] = -0.5; }), "cost at 2,0 is negative");
        VERIFY_CONTAINS(errorOf([](auto& batch, auto&) { batch.cost[0] = INFINITY; }), "infinite");
        VERIFY_CONTAINS(errorOf([](auto&, auto& options) { options.gRatio = 1.5; }), "g-ratio");
        VERIFY_CONTAINS(errorOf([](auto&, auto& options) { options.maxSteps = 0; }), "step limit");
    }
};

static const bool registered = registerSuite<SearchTest>();

} // namespace astarscope::test

#include "search_test.moc"
