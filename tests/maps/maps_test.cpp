#include "core/formats/map_file.h"
#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"
#include "tests/search/reference.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {

class MapsTest : public QObject {
    Q_OBJECT

private slots:
    void everyKindIsSolvableAtAnySize()
    {
        for (const MapKind kind : enumValues<MapKind>()) {
            for (const GridSize size :
                 {GridSize{1, 1}, GridSize{1, 50}, GridSize{3, 2}, GridSize{33, 17}, GridSize{400, 200}}) {
                const OccupancyMap map = generateMap(kind, size, 4);
                QVERIFY(!shortestPath(map, defaultEndpoints(map), Moves::Four).empty());
            }
            const OccupancyMap map = generateMap(kind, {100, 60}, 4);
            QVERIFY(map.count(Cell::Occupied) > 100);
            QVERIFY(map.count(Cell::Free) > 3000);
            QVERIFY(map != generateMap(kind, {100, 60}, 5));
        }
    }

    void theSamplesAreWhatTheirCommandsMake()
    {
        // Map N of `generate --seed 1`, as maps/README.md says.
        for (const auto& [kind, number] : {std::pair{MapKind::Rooms, 3U}, std::pair{MapKind::Maze, 0U},
                                           std::pair{MapKind::Blocks, 0U}, std::pair{MapKind::Traps, 1U}}) {
            QVERIFY(readMap(sourcePath("maps/" + std::string(nameOf(kind)) + ".png")).map ==
                    generateMap(kind, {400, 200}, std::uint64_t{1} << 32 | number));
        }
    }

    void defaultEndsLieInTheLargestRegion()
    {
        const SearchStart search = searchFromText({".#S..", "##..#", "...G#", "####."});
        const Endpoints ends = defaultEndpoints(search.map);
        QCOMPARE(ends.start, search.endpoints.start);
        QCOMPARE(ends.goal, search.endpoints.goal);
        VERIFY_CONTAINS(messageOf<InputError>([] { defaultEndpoints(searchFromText({"#?"}).map); }),
                        "no cell");
    }

    void badEndsAreExplained()
    {
        const OccupancyMap map = searchFromText({".#?.", "...."}).map;
        const auto errorAt = [&](Point start) {
            return messageOf<InputError>([&] { checkEndpoints(map, {start, {0, 0}}); });
        };
        VERIFY_CONTAINS(errorAt({1, 0}), "start 1,0 is in a wall");
        VERIFY_CONTAINS(errorAt({2, 0}), "unknown space");
        VERIFY_CONTAINS(errorAt({1, 3}), "off the map");
        VERIFY_CONTAINS(errorAt({1, 3}), "swapped point 3,1 is free");
        QVERIFY(!errorAt({9, 9}).contains("swapped"));
    }

    void targetsAreShortestPathsWithoutTheirGoal()
    {
        for (int seed = 0; seed < 200; ++seed) {
            const RandomProblem problem = randomProblem(seed, 24);
            const Moves moves = problem.options.moves;
            OccupancyMap map(problem.batch.size, Cell::Free);
            std::transform(
                map.cells.begin(), map.cells.end(), problem.batch.passable.begin(), map.cells.begin(),
                [](Cell, std::uint8_t passable) { return passable != 0 ? Cell::Free : Cell::Occupied; });
            const std::vector<Point> path = shortestPath(map, problem.batch.endpoints[0], moves);
            const double moveCount = static_cast<double>(path.size()) - 1;
            QCOMPARE(moves == Moves::Moore || path.empty() ? moveCount : pathLength(path),
                     dijkstraLength(problem.batch, moves));

            const std::vector<float> doubled(map.cells.size(), 2);
            if (const auto cheapest = cheapestCost(map, problem.batch.endpoints[0], doubled, moves);
                cheapest || !path.empty())
                QCOMPARE(cheapest.value_or(-1), 2 * pathCost(path, map.size, {}, moves));
        }
    }
};

static const bool registered = registerSuite<MapsTest>();

} // namespace astarscope::test

#include "maps_test.moc"
