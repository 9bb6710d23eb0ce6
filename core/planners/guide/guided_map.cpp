#include "core/planners/guide/guided_map.h"

#include "core/base/vectorised.h"

#include <cmath>

namespace astarscope {
namespace {

using Node = BlockGraph::Node;
using BlockValues = std::array<float, cellsInBlock>;

constexpr float shortestEdge = 0.25F;
constexpr float longestWay = 1e6F;
/// How far past the start's own distance the coarse search goes on, so that routes nearly as short are known.
constexpr float margin = 2;
/// On open ground a great many routes are equally short. This much greed picks one, and spares the rest.
constexpr float coarseWeight = 1.02F;

/// Lengths on open ground.
class Metric {
public:
    explicit Metric(Moves moves) : m_extra(guideDiagonal(moves) - 1) {}

    ASTARSCOPE_SHARED float operator()(float dx, float dy) const
    {
        const float across = std::abs(dx);
        const float down = std::abs(dy);
        return (across > down ? across : down) + m_extra * (across < down ? across : down);
    }

    float between(Point cell, float x, float y) const
    {
        return (*this)(static_cast<float>(cell.x) - x, static_cast<float>(cell.y) - y);
    }

private:
    float m_extra;
};

/// Whatever the weights are, even if they overflow into NaN, lengths stay in order.
ASTARSCOPE_SHARED float bounded(float length, float least)
{
    const float raised = length > least ? length : least;
    return raised < longestWay ? raised : longestWay;
}

bool hasSlope(float length, float least)
{
    return length > least && length < longestWay;
}

std::size_t rampOf(const Node& node, int nearby, int place)
{
    return static_cast<std::size_t>(node.block) * rampsOfBlock +
           static_cast<std::size_t>(nearby) * cellsInBlock + place;
}

/// The estimates of all of a block's cells, as if they were the node's. `ramps` gets which ramp each takes.
struct BlockEstimates {
    BlockValues values;
    std::array<std::int32_t, cellsInBlock> ramps; ///< -1 where the estimate does not depend on the network.
};

constexpr BlockValues columns{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
constexpr BlockValues rows{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};

class Estimator {
public:
    Estimator(const BlockGraph& graph, const float* ramps, const GraphDistances& coarse, Point goal)
        : m_nodes(graph.nodes()),
          m_ramps(ramps),
          m_distances(coarse.distances()),
          m_metric(graph.moves()),
          m_goal(goal),
          m_goalNode(graph.nodeAt(goal))
    {
    }

    ASTARSCOPE_SHARED BlockEstimates of(const Node& node) const
    {
        BlockEstimates best{};
        best.values.fill(unreached);
        best.ramps.fill(-1);
        const auto left = static_cast<float>(node.corner.x);
        const auto top = static_cast<float>(node.corner.y);
        for (int nearby = 0; nearby < nearbyBlocks; ++nearby) {
            const std::int32_t other = node.nearby[nearby];
            if (other == noNode)
                continue;
            if (other == m_goalNode) // So near the goal, a way by the nodes would be a detour.
                return straightFrom(left - static_cast<float>(m_goal.x), top - static_cast<float>(m_goal.y));
            const float dx = left - m_nodes[other].x;
            const float dy = top - m_nodes[other].y;
            const float onward = m_distances[other];
            const float* const added = m_ramps + rampOf(node, nearby, 0);
#pragma omp simd
            for (int place = 0; place < cellsInBlock; ++place) {
                const float way = onward + m_metric(dx + columns[place], dy + rows[place]) + added[place];
                best.ramps[place] = way < best.values[place] ? nearby : best.ramps[place];
                best.values[place] = way < best.values[place] ? way : best.values[place];
            }
        }
#pragma omp simd
        for (int place = 0; place < cellsInBlock; ++place) {
            best.ramps[place] = best.values[place] > 0 ? best.ramps[place] : -1;
            best.values[place] = best.values[place] > 0 ? best.values[place] : 0;
        }
        return best;
    }

    ASTARSCOPE_SHARED void prefetchRampsOf(const Node& node) const
    {
        for (int nearby = 0; nearby < nearbyBlocks; ++nearby)
            __builtin_prefetch(m_ramps + rampOf(node, nearby, 0));
    }

private:
    ASTARSCOPE_SHARED BlockEstimates straightFrom(float dx, float dy) const
    {
        BlockEstimates straight{};
        straight.ramps.fill(-1);
        for (int place = 0; place < cellsInBlock; ++place)
            straight.values[place] = m_metric(dx + columns[place], dy + rows[place]);
        return straight;
    }

    std::span<const Node> m_nodes;
    const float* m_ramps;
    std::span<const float> m_distances;
    Metric m_metric;
    Point m_goal;
    std::int32_t m_goalNode;
};

/// Calls `visit(place in the block, index in the map)` for each of a node's cells.
template <class Visit>
ASTARSCOPE_SHARED void forEachCell(const Node& node, GridSize size, Visit visit)
{
    const std::int32_t first = size.indexOf(node.corner);
    for (unsigned rest = node.cells; rest != 0; rest &= rest - 1) {
        const int place = std::countr_zero(rest);
        visit(place, first + place / blockSide * size.width + place % blockSide);
    }
}

ASTARSCOPE_VECTORISED void writeEstimates(const BlockGraph& graph, const Estimator& estimator,
                                          const GraphDistances& coarse, float weight, float* heuristic)
{
    const GridSize size = graph.size();
    std::fill_n(heuristic, size.cells(), noEstimate);
    // In the order of the map, not of settling, the ramps are read from memory as a stream.
    for (std::int32_t index = 0; index < std::ssize(graph.nodes()); ++index) {
        if (coarse.distances()[index] == unreached)
            continue;
        if (constexpr int lead = 8; index + lead < std::ssize(graph.nodes()))
            estimator.prefetchRampsOf(graph.nodes()[index + lead]);
        const Node& node = graph.nodes()[index];
        BlockValues values = estimator.of(node).values;
        for (float& value : values)
            value = std::min(weight * value, noEstimate);
        if (std::popcount(node.cells) < cellsInBlock) {
            forEachCell(node, size, [&](int place, std::int32_t cell) { heuristic[cell] = values[place]; });
            continue;
        }
        for (std::ptrdiff_t row = 0; row < blockSide; ++row)
            std::copy_n(values.data() + row * blockSide, blockSide,
                        heuristic + size.indexOf(node.corner) + row * size.width);
    }
}

ASTARSCOPE_VECTORISED void passBackOverRamps(const BlockGraph& graph, const Estimator& estimator,
                                             const GraphDistances& coarse, const float* byEstimates,
                                             float* byRamps, float* byDistances)
{
    for (const std::int32_t index : coarse.order()) {
        const Node& node = graph.nodes()[index];
        const BlockEstimates estimates = estimator.of(node);
        forEachCell(node, graph.size(), [&](int place, std::int32_t cell) {
            if (const int nearby = estimates.ramps[place]; nearby >= 0) {
                byRamps[rampOf(node, nearby, place)] += byEstimates[cell];
                byDistances[node.nearby[nearby]] += byEstimates[cell];
            }
        });
    }
}

/// Calls `visit(node, ramp, length)` for each ramp from the goal.
template <class Visit>
void forEachRampFrom(Point goal, const BlockGraph& graph, const float* ramps, Visit visit)
{
    const Node& own = graph.nodes()[graph.nodeAt(goal)];
    for (int nearby = 0; nearby < nearbyBlocks; ++nearby) {
        if (const std::int32_t node = own.nearby.at(nearby); node != noNode) {
            const std::size_t ramp = rampOf(own, nearby, placeInBlock(goal));
            const Node& end = graph.nodes()[node];
            visit(node, ramp, bounded(Metric(graph.moves()).between(goal, end.x, end.y) + ramps[ramp], 0));
        }
    }
}

} // namespace

float guideWeight(GridSize size)
{
    return std::clamp(1 + 16 / static_cast<float>(std::max(size.width, size.height)), 1.1F, 1.5F);
}

float guideDiagonal(Moves moves)
{
    return moves == Moves::Moore ? 1.1F : moves == Moves::Octile ? std::sqrt(2.0F) : 2;
}

GuidedMap::GuidedMap(BlockGraph graph, GuideOutputs<const float> outputs)
    : m_graph(std::move(graph)), m_lengths(m_graph.edges().size()), m_ramps(outputs.ramps)
{
    m_centres.reserve(m_graph.nodes().size());
    for (const Node& node : m_graph.nodes())
        m_centres.push_back({node.x, node.y});
    const Metric metric(m_graph.moves());
    for (std::size_t edge = 0; edge < m_lengths.size(); ++edge) {
        const Node& from = m_graph.nodes()[m_graph.edges()[edge].from];
        const Node& to = m_graph.nodes()[m_graph.edges()[edge].to];
        m_lengths[edge] = bounded(
            metric(from.x - to.x, from.y - to.y) + outputs.edges[m_graph.edgeSlots()[edge]], shortestEdge);
    }
}

GraphDistances GuidedMap::searchFrom(Point goal, std::optional<Point> start) const
{
    GraphDistances coarse(m_graph.nodes().size());
    forEachRampFrom(goal, m_graph, m_ramps, [&](std::int32_t node, std::size_t /*ramp*/, float length) {
        coarse.seed(node, length);
    });
    if (!start) {
        coarse.settleAll(m_graph.adjacency(), m_lengths);
        return coarse;
    }
    const Metric metric(m_graph.moves());
    const auto estimate = [&](std::int32_t node) {
        const auto [x, y] = m_centres[node];
        return coarseWeight * metric.between(*start, x, y);
    };
    const std::int32_t last = m_graph.nodeAt(*start);
    coarse.settle(m_graph.adjacency(), m_lengths, estimate, [&](float key) {
        return key > coarse.distances()[last] + margin && coarse.isSettled(last);
    });
    return coarse;
}

void GuidedMap::writeHeuristic(const GraphDistances& coarse, Point goal, float weight, float* heuristic) const
{
    writeEstimates(m_graph, Estimator(m_graph, m_ramps, coarse, goal), coarse, weight, heuristic);
}

void GuidedMap::addGradient(const GraphDistances& coarse, Point goal, const float* byEstimates,
                            GuideOutputs<float> by) const
{
    std::vector<float> byDistances(m_graph.nodes().size());
    std::vector<float> byLengths(m_lengths.size());
    passBackOverRamps(m_graph, Estimator(m_graph, m_ramps, coarse, goal), coarse, byEstimates, by.ramps,
                      byDistances.data());
    coarse.propagate(byDistances, byLengths);
    forEachRampFrom(goal, m_graph, m_ramps, [&](std::int32_t node, std::size_t ramp, float length) {
        by.ramps[ramp] += hasSlope(length, 0) ? byDistances[node] : 0;
    });
    for (std::size_t edge = 0; edge < m_lengths.size(); ++edge)
        by.edges[m_graph.edgeSlots()[edge]] += hasSlope(m_lengths[edge], shortestEdge) ? byLengths[edge] : 0;
}

} // namespace astarscope
