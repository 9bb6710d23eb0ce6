#include "core/maps/endpoints.h"
#include "core/maps/shortest_path.h"
#include "core/planners/guide/guided_map.h"
#include "core/training/crops.h"
#include "core/training/losses/distance.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

/// Of any size, and so full of specks that many blocks have several pieces.
OccupancyMap noise(Random& random)
{
    OccupancyMap map({random.between(1, 22), random.between(1, 22)}, Cell::Free);
    const double walls = 0.6 * random.fraction();
    for (Cell& cell : std::span(map.cells).subspan(1))
        cell = random.chance(walls) ? Cell::Occupied : Cell::Free;
    return map;
}

/// What a network might say of a map.
struct Outputs {
    Outputs(GridSize size, const std::function<float()>& draw)
        : edges(std::size_t{edgesOfBlock} * blocksOf(size).cells()),
          ramps(std::size_t{rampsOfBlock} * blocksOf(size).cells())
    {
        std::ranges::generate(edges, draw);
        std::ranges::generate(ramps, draw);
    }

    GuidedMap on(const OccupancyMap& map, Moves moves) const
    {
        return {{map.size, map.passableMask().data(), moves}, {edges.data(), ramps.data()}};
    }

    std::vector<float> edges;
    std::vector<float> ramps;
};

float zero()
{
    return 0;
}

} // namespace

class GuidedMapTest : public QObject {
    Q_OBJECT

private slots:
    void theCoarseGraphJoinsJustWhatTheMapDoes()
    {
        Random random(1);
        int apart = 0;
        for (int round = 0; round < 300; ++round) {
            const OccupancyMap map = noise(random);
            const auto moves = static_cast<Moves>(round % 3);
            const Point goal = drawFreeCell(map, random);
            const Outputs outputs(map.size, zero);
            const GuidedMap guided = outputs.on(map, moves);
            const GraphDistances coarse = guided.searchFrom(goal);
            const DistanceField truth(map, goal, moves);
            for (std::int32_t cell = 0; cell < map.size.cells(); ++cell) {
                const std::int32_t node = guided.graph().nodeAt(map.size.pointAt(cell));
                QCOMPARE(node != noNode, isPassable(map.cells[cell]));
                QCOMPARE(node != noNode && coarse.isSettled(node), std::isfinite(truth.distances()[cell]));
                apart += node != noNode && !coarse.isSettled(node) ? 1 : 0;
            }
        }
        QVERIFY(apart > 1000);
    }

    void wildOutputsLoseNoPath()
    {
        Random random(2);
        constexpr std::array wild{0.0F, 1.0F, -3.0F, 50.0F, -1e30F, 1e30F, INFINITY, -INFINITY, NAN};
        std::map<SearchStatus, int> endings;
        for (int round = 0; round < 150; ++round) {
            const OccupancyMap map = noise(random);
            const auto moves = static_cast<Moves>(round % 3);
            const Endpoints ends{drawFreeCell(map, random), drawFreeCell(map, random)};
            const Outputs outputs(map.size, [&] { return wild.at(random.between(0, 1 + round % 8)); });
            const GuidedMap guided = outputs.on(map, moves);
            HostBatch batch{map.size, {ends}, map.passableMask()};
            batch.heuristic.resize(map.cells.size());
            guided.writeHeuristic(guided.searchFrom(ends.goal, ends.start), ends.goal, guideWeight(map.size),
                                  batch.heuristic.data());
            const SearchStatus status = solveForTest(batch, {.moves = moves}).statuses.front();
            QCOMPARE(status == SearchStatus::Found, !shortestPath(map, ends, moves).empty());
            ++endings[status];
        }
        QVERIFY(endings[SearchStatus::Found] > 10 && endings[SearchStatus::NoPath] > 10);
    }

    void theCoarseSearchStopsSoonAfterTheStart()
    {
        const OccupancyMap map({200, 200}, Cell::Free);
        const Outputs outputs(map.size, zero);
        const GuidedMap guided = outputs.on(map, Moves::Octile);
        QCOMPARE(guided.searchFrom({100, 100}).order().size(), 2500);
        VERIFY_AT_MOST(guided.searchFrom({100, 100}, Point{140, 100}).order().size(), 60);
    }

    void theGradientMatchesFiniteDifferences()
    {
        for (const Moves moves : enumValues<Moves>()) {
            Random random(3);
            const OccupancyMap map = generateMap(MapKind::Blocks, {23, 18}, 5);
            const Point goal = defaultEndpoints(map).goal;
            const auto draw = [&] { return static_cast<float>(random.fraction() - 0.3); };
            Outputs outputs(map.size, draw);
            const auto lossOf = [&](std::optional<GuideOutputs<float>> by) {
                Random pairs(4);
                return distanceLoss(outputs.on(map, moves), map, goal, pairs, by);
            };
            Outputs slopes(map.size, zero);
            lossOf(GuideOutputs<float>{slopes.edges.data(), slopes.ramps.data()});

            for (const auto part : {&Outputs::edges, &Outputs::ramps}) {
                constexpr float shift = 1e-3F;
                std::vector<float> actual;
                std::vector<double> expected;
                for (std::size_t index = 0; index < (outputs.*part).size();
                     index += part == &Outputs::edges ? 1 : 7) {
                    float& value = (outputs.*part)[index];
                    const float before = std::exchange(value, value + shift);
                    const double above = lossOf({});
                    value = before - shift;
                    expected.push_back((above - lossOf({})) / (2 * shift));
                    actual.push_back((slopes.*part)[index]);
                    value = before;
                }
                QVERIFY(std::ranges::count(actual, 0) < std::ssize(actual) - 15);
                VERIFY_AT_MOST(relativeError(actual, expected), 0.03);
            }
        }
    }
};

static const bool registered = registerSuite<GuidedMapTest>();

} // namespace astarscope::test

#include "guided_map_test.moc"
