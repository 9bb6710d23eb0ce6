#pragma once

#include <optional>

namespace astarscope::ui {

struct PlotScales {
    /// If unset, logarithmic where one run is over ten times as long as another.
    std::optional<bool> logSteps;
    bool logMemory = false;
};

} // namespace astarscope::ui
