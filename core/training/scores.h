#pragma once

#include "core/training/solver.h"

// docs/comparing.md defines the scores.

namespace astarscope {

template <class T>
using ByMap = std::vector<std::vector<T>>;

/// With its 95% bootstrap interval.
struct Estimate {
    double mean = 0;
    double low = 0;
    double high = 0;
};

struct Scores {
    Estimate opt;
    Estimate exp;
    Estimate hmean;
    Estimate lengthRatio;
    // As shares of plain A*'s.
    Estimate stepsRatio;
    Estimate workRatio; ///< Steps and coarse nodes together.
    Estimate timeRatio; ///< Of a query.

    double loss = 0;
    double steps = 0;
    double coarseNodes = 0;
    double length = 0;
    double networkSeconds = 0;
    double querySeconds = 0;
    std::int64_t medianSteps = 0;

    // On pictures.
    std::optional<Estimate> costRatio; ///< If they have true costs, by which `opt` then goes too.
    std::optional<Estimate> chamfer;

    /// On a picture without true costs, nobody knows the best path.
    bool knowsBestPaths() const { return costRatio || !chamfer; }
};

/// One planner's scores less another's.
struct Differences {
    Estimate hmean;
    Estimate lengthRatio;
    Estimate stepsRatio;
    std::optional<Estimate> costRatio;
    std::optional<Estimate> chamfer;
};

/// Judges answers to some tasks against plain A*'s. Every interval resamples the same maps, so all are
/// paired. If there is only one map, its tasks are resampled. Both arguments must outlive it.
class Judge {
public:
    Judge(const ByMap<Task>& tasks, const ByMap<Answer>& plain) : m_tasks(tasks), m_plain(plain) {}

    Scores score(const ByMap<Answer>& answers) const;
    Differences compare(const ByMap<Answer>& answers, const ByMap<Answer>& others) const;

private:
    const ByMap<Task>& m_tasks;
    const ByMap<Answer>& m_plain;
};

/// Or the cheapest, if the task has true costs.
bool isShortest(const Answer& answer, const Task& task);
double lengthRatioOf(const Answer& answer, const Task& task);

} // namespace astarscope
