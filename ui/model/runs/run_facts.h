#pragma once

#include "core/jobs/forecast.h"
#include "core/records/run.h"

#include <QStringList>

namespace astarscope::ui {

using Runs = std::vector<const Run*>;

/// "Epoch 3's hardest search, in a chunk of 4 maps".
QString describeOrigin(const KeptSearchStart& origin);

/// Null unless that epoch has ended.
const EpochEnd* findEpoch(const Run& training, std::int32_t epoch);

/// A search out of a training has none, as its memory is that of a whole chunk and its encoder.
bool hasForecast(const Run& run);

/// Also if its encoder ran out of memory before it had any costs.
bool isLearned(const SearchStart& search);

/// " + 812 coarse nodes", to follow the steps of a search that a guide led. Otherwise empty.
std::string coarseNodesOf(const Run& run);

/// Whether it keeps memory for each step. That is assumed of a run that does not say what it is.
bool savesSteps(const Run& run);

/// The most that was allocated in any batch or epoch so far.
std::int64_t peakOfTraining(const Run& training);

/// For the search's real length once that is known, from this run or from another of the same search.
Forecast forecastOf(const Run& run, const Runs& others);

struct RunLength {
    std::int32_t forwardSteps = 0;
    std::int32_t positions = 0; ///< With the backward pass.
};

/// How long a run will be. Until its search ends this is a guess, which changes rarely so that axes hold
/// still.
RunLength expectedLengthOf(const Run& run, const Runs& others);

/// One sentence: the forecast until `position` reaches the run's end, and from then on what happened.
QString verdictOn(const Run& run, const Runs& others, std::int32_t position);

} // namespace astarscope::ui
