#pragma once

#include "core/base/random.h"
#include "core/diagnostics/sample_batch.h"

// The method as docs/reference/method.md defines it, written plainly and sharing no code with the engines.

namespace astarscope::test {

class ReferenceSearch {
public:
    ReferenceSearch(const HostBatch& batch, int map, const SearchOptions& options);

    SearchStatus status = SearchStatus::Running;
    std::vector<std::int32_t> order;
    std::vector<std::uint8_t> history;
    std::vector<std::uint8_t> path;

    /// By the formula, with the softmax of every step taken in long double. A horizon of 0 is off.
    std::vector<long double> gradient(int horizon) const;

    /// The sum over the steps of the softmax's mean upstream gradient, with each step's open set and g frozen
    /// and the cost of one cell shifted.
    long double frozenLoss(int horizon, int shiftedCell, long double shift) const;

private:
    using OpenSet = std::vector<std::pair<int, double>>; ///< Cells with their f.

    struct Softmax {
        std::vector<long double> probabilities;
        long double meanPull = 0;
    };

    OpenSet openSet() const;
    void relaxAround(int cell);
    Softmax softmaxOf(const OpenSet& open, int horizon, int shiftedCell, long double shift) const;
    long double pullOf(int cell, int horizon) const;
    int repeatsOf(std::size_t index, int horizon) const;

    GridSize m_size;
    SearchOptions m_options;
    Endpoints m_ends;
    std::vector<std::uint8_t> m_passable;
    std::vector<float> m_cost;
    std::vector<float> m_upstream;
    std::vector<float> m_heuristic; ///< Empty for the usual one.
    std::vector<double> m_g;
    std::vector<int> m_parent;
    std::vector<bool> m_isOpen;
    std::vector<OpenSet> m_openSets; ///< One for each step, and one more after a goal that was found.
};

/// The least length of a path, by Dijkstra's algorithm; negative if there is none.
double dijkstraLength(const HostBatch& batch, Moves moves);

struct RandomProblem {
    HostBatch batch;
    SearchOptions options;
};

/// A small batch of noisy maps, often with no path. Its costs are of one of many scales, from 0 to 1e30,
/// and some have a heuristic of such values.
RandomProblem randomProblem(std::uint64_t seed, int largestSide);

} // namespace astarscope::test
