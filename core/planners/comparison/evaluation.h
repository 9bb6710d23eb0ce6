#pragma once

#include "core/planners/scores/judge.h"
#include "core/planners/solving/solver.h"

#include <stop_token>

namespace astarscope {

constexpr int validationStarts = 6;
constexpr int testStarts = 15;

struct EvaluationOptions {
    Moves moves = Moves::Moore;
    int startsPerMap = testStarts; ///< And so the most problems that are searched at once.
    Splitter::Listener onSplit;
    bool groupsByMap = true; ///< Whether examples that share a map count as one map.
    Measuring measuring;
};

/// Fixed problems on which planners are compared with plain A*. The site and the examples must outlive it.
class Evaluation {
public:
    using Progress = std::function<void(double)>;

    Evaluation(const SearchSite& site, std::span<const Example> examples, const EvaluationOptions& options,
               const std::stop_token& stop = {});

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
