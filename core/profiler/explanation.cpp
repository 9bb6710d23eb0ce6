#include "core/profiler/explanation.h"

#include "core/base/text.h"
#include "core/profiler/sources/run_history.h"
#include "core/profiler/sources/snapshot/snapshot_history.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"

namespace astarscope {
namespace verdicts {

extern const Verdict retention, perStepGrowth, fragmentation, highPeak, crashed, flat, peakOnly, tooShort;

/// The first that applies is given. The last always does.
constexpr std::array inOrder{&retention, &perStepGrowth, &fragmentation, &highPeak,
                             &crashed,   &flat,          &peakOnly,      &tooShort};

} // namespace verdicts

namespace {

/// What holds whatever the verdict, as sentences that each follow a space.
std::string circumstancesOf(const MemoryHistory& history)
{
    std::vector<std::string> sentences{""};
    if (history.oom)
        sentences.push_back(history.oom->account);
    if (const auto& failure = history.failure) {
        constexpr std::size_t longest = 300;
        sentences.push_back(concat(
            "It failed", failure->traceback.empty() ? "" : " in " + describe(failure->traceback.back()),
            " with: ", failure->message.substr(0, longest), failure->message.ends_with('.') ? "" : "."));
    }
    if (history.searchUsed == SearchUsed::Sparse)
        sentences.emplace_back("The sparse search ran in place of the script's own.");
    if (history.searchUsed == SearchUsed::Compact)
        sentences.push_back(concat("The script's own code ran with the compact tape",
                                   history.searchDifference.empty() ? "" : ", since ",
                                   history.searchDifference, "."));
    if (!history.caveat.empty())
        sentences.push_back(history.caveat);
    return joined(sentences, " ");
}

} // namespace

Explanation explain(MemoryHistory history)
{
    Explanation explanation;
    for (const Verdict* verdict : verdicts::inOrder) {
        if (std::optional<Finding> finding = verdict->judge(history)) {
            explanation = {std::move(*finding), *verdict};
            break;
        }
    }
    explanation.summary += circumstancesOf(history);
    explanation.history = std::move(history);
    return explanation;
}

Explanation explain(const Run& run)
{
    return explain(snapshotOf(run) ? historyOfSnapshot(run) : historyOfRun(run));
}

} // namespace astarscope
