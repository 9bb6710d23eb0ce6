#pragma once

#include "core/training/scores.h"

#include <stop_token>

namespace astarscope {

constexpr int validationStarts = 6;

/// Fixed problems on which planners are compared with plain A*. The site and the examples must outlive it.
/// Examples that share a map count as one map, if it `joinsRows`.
class Evaluation {
public:
    using Progress = std::function<void(double)>;

    Evaluation(const SearchSite& site, std::span<const Example> examples, Moves moves, int startsPerMap,
               Splitter::Listener onSplit = {}, bool joinsRows = true, const std::stop_token& stop = {});

    const ByMap<Task>& tasks() const { return m_tasks; }
    /// The first chunk's problems.
    SearchSample sample() const;

    // Each gives nothing if it is stopped.
    std::optional<ByMap<Answer>> solve(const Planner& planner, const std::stop_token& stop = {},
                                       const Progress& showProgress = {});
    std::optional<Scores> score(const Planner& planner, const std::stop_token& stop = {});

private:
    Moves m_moves;
    Solver m_solver;
    ByMap<Task> m_tasks;
    std::optional<ByMap<Answer>> m_plain; ///< Filled in by the first score().
};

} // namespace astarscope
