#pragma once

#include "core/planners/scores/score.h"

namespace astarscope::scores {

// What an answer took, by itself and as a share of what plain A*'s did.

template <auto Member>
double memberOfAnswer(const Attempt& attempt)
{
    return attempt.answer.*Member;
}

inline constexpr Score steps{.key = "steps",
                             .column = {"Steps", Score::Shown::Always},
                             .hasInterval = false,
                             .ofAttempt = memberOfAnswer<&Answer::steps>};
inline constexpr Score coarseNodes{.key = "coarse_nodes",
                                   .column = {"Coarse nodes", Score::Shown::OnMaps},
                                   .hasInterval = false,
                                   .ofAttempt = memberOfAnswer<&Answer::coarseNodes>};
inline constexpr Score networkSeconds{.key = "network_seconds",
                                      .column = {"Network, ms", Score::Shown::Always, 2, 1000},
                                      .hasInterval = false,
                                      .ofAttempt = memberOfAnswer<&Answer::networkSeconds>};
inline constexpr Score querySeconds{.key = "query_seconds",
                                    .column = {"Query, ms", Score::Shown::Always, 2, 1000},
                                    .hasInterval = false,
                                    .ofAttempt = memberOfAnswer<&Answer::querySeconds>};
inline constexpr Score length{
    .key = "length", .hasInterval = false, .ofAttempt = memberOfAnswer<&Answer::length>};
inline constexpr Score loss{.key = "loss", .hasInterval = false, .ofAttempt = memberOfAnswer<&Answer::loss>};

inline constexpr Score stepsRatio{.key = "steps_ratio",
                                  .column = {"Steps, % of A*", Score::Shown::OnMaps, 1, 100, 0, true},
                                  .isShareOfPlain = true,
                                  .ofAttempt = steps.ofAttempt};
inline constexpr Score timeRatio{
    .key = "time_ratio", .isShareOfPlain = true, .ofAttempt = querySeconds.ofAttempt};
/// Steps and coarse nodes together.
inline constexpr Score workRatio{
    .key = "work_ratio", .isShareOfPlain = true, .ofAttempt = [](const Attempt& attempt) {
        return 1.0 * attempt.answer.steps + attempt.answer.coarseNodes;
    }};

} // namespace astarscope::scores
