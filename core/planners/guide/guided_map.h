#pragma once

#include "core/planners/guide/block_graph.h"
#include "core/search/search.h"

#include <array>

namespace astarscope {

/// A guide's search takes its estimates times this, which keeps small errors from widening it. Small maps
/// bear more, since their paths have few chances to go wrong.
float guideWeight(GridSize size);

/// The heuristic of a cell that the coarse search did not reach.
constexpr float noEstimate = std::numeric_limits<float>::max();

/// How long a guide takes a diagonal move to be. With moore moves, a little more than 1 keeps its paths taut,
/// and so away from the lines on which any small error costs a move.
float guideDiagonal(Moves moves);

/// The outputs of a guide's network for one map, or the derivatives by them, in host memory.
template <class Real>
struct GuideOutputs {
    Real* edges; ///< What to add to the length of each block's edges.
    Real* ramps; ///< Likewise for its ramps.
};

/// A map as its guide sees it. A cell's estimate is its shortest way to the goal up a ramp, along edges, and
/// down a ramp. Each has the straight length between its ends, plus what the network adds.
class GuidedMap {
public:
    /// The ramps must outlive it.
    GuidedMap(BlockGraph graph, GuideOutputs<const float> outputs);

    const BlockGraph& graph() const { return m_graph; }

    /// Searches the coarse graph from a passable goal. With a passable start, it aims for that, and stops
    /// soon after it.
    GraphDistances searchFrom(Point goal, std::optional<Point> start = std::nullopt) const;

    /// Writes `weight` times each cell's estimate. Walls, and nodes that were not reached, get `noEstimate`.
    void writeHeuristic(const GraphDistances& coarse, Point goal, float weight, float* heuristic) const;

    /// From the derivative by the estimates, adds to those by the outputs.
    void addGradient(const GraphDistances& coarse, Point goal, const float* byEstimates,
                     GuideOutputs<float> by) const;

private:
    BlockGraph m_graph;
    std::vector<float> m_lengths;
    std::vector<std::array<float, 2>> m_centres; ///< The nodes' x and y again, packed to stay in the cache.
    const float* m_ramps;
};

} // namespace astarscope
