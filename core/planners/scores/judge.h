#pragma once

#include "core/planners/scores/all_scores.h"

namespace astarscope {

template <class T>
using ByMap = std::vector<std::vector<T>>;

/// With its 95% bootstrap interval.
struct Estimate {
    double mean = 0;
    double low = 0;
    double high = 0;
};

/// One planner's scores, or their differences from another's. It has those that apply to the data.
struct Scores {
    std::map<std::string_view, Estimate> byKey;

    bool has(const Score& score) const { return byKey.contains(score.key); }
    const Estimate& operator[](const Score& score) const { return byKey.at(score.key); }
    std::optional<double> meanOf(const Score& score) const
    {
        return has(score) ? std::optional((*this)[score].mean) : std::nullopt;
    }
};

/// Judges answers to some tasks against plain A*'s. Every interval resamples the same maps, so all are
/// paired. If there is only one map, its tasks are resampled. Both arguments must outlive it.
class Judge {
public:
    using Values = std::array<double, scores::all.size()>;
    /// Every score's mean over all the maps, and then over each of many draws from them.
    using Draws = std::vector<Values>;

    Judge(const ByMap<Task>& tasks, const ByMap<Answer>& plain);

    Draws draw(const ByMap<Answer>& answers) const;

private:
    Draws resample(const ByMap<Answer>& answers) const;

    const ByMap<Task>& m_tasks;
    const ByMap<Answer>& m_plain;
    Draws m_ofPlain;
};

/// Less those of `others`, if there are any.
Scores scoresOf(const Judge::Draws& draws, const Judge::Draws& others = {});

std::int64_t medianStepsOf(const ByMap<Answer>& answers);

/// Of one attempt. A score that is made of a map's means has none.
double valueOf(const Score& score, const Attempt& attempt);

/// Notes in the answer all that the scores measure of a path.
void measurePath(std::span<const Point> path, const Task& task, Answer& answer);

} // namespace astarscope
