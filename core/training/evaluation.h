#pragma once

#include "core/networks/encoder.h"
#include "core/training/settings.h"
#include "core/training/splitter.h"
#include "core/training/tasks.h"

#include <stop_token>

namespace astarscope {

constexpr int validationStarts = 6;

/// A mean over maps, with its 95% bootstrap interval.
struct Estimate {
    double mean = 0;
    double low = 0;
    double high = 0;
};

/// docs/training.md defines them.
struct Scores {
    Estimate opt;
    Estimate exp;
    Estimate hmean;
    Estimate lengthRatio;
    double loss = 0;
    double steps = 0;
    std::int64_t medianSteps = 0;
};

struct Planner {
    const Encoder* encoder = nullptr; ///< Null for unit costs.
    double gRatio = 0.5;
    LossKind loss = LossKind::History;
};

/// Fixed problems on which planners are compared with plain A*. The site and the examples must outlive it.
/// Examples that share a map count as one map, if it `joinsRows`.
class Evaluation {
public:
    Evaluation(const SearchSite& site, std::span<const Example> examples, Moves moves, int startsPerMap,
               Splitter::Listener onSplit = {}, bool joinsRows = true);

    std::size_t maps() const { return m_tasks.size(); }
    /// The first chunk's problems.
    SearchSample sample() const;

    /// Gives nothing if it is stopped.
    std::optional<Scores> score(const Planner& planner, const std::stop_token& stop = {},
                                const std::function<void(double)>& showProgress = {});

private:
    struct Answer {
        double steps;
        double length;
        double loss;
    };

    std::vector<Answer> solve(std::span<const Task> tasks, const Planner& planner);
    std::vector<Answer> solveAtOnce(std::span<const Task> tasks, const Planner& planner) const;

    const SearchSite& m_site;
    Moves m_moves;
    Splitter m_splitter;
    std::vector<std::vector<Task>> m_tasks;   ///< By map.
    std::vector<std::vector<Answer>> m_plain; ///< Filled in by the first score().
};

} // namespace astarscope
