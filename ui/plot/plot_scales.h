#pragma once

#include <optional>

namespace astarscope::ui {

struct PlotScales {
    /// If unset, steps are linear, with a break where a run that climbs is far shorter than another. Against
    /// logarithmic memory they then are logarithmic too. Either way, linear growth is a straight line.
    std::optional<bool> logSteps;
    bool logMemory = false;

    // The axes' limits, where they are not automatic. Memory is in bytes.
    std::optional<double> xMin;
    std::optional<double> xMax;
    std::optional<double> yMin;
    std::optional<double> yMax;

    friend bool operator==(const PlotScales&, const PlotScales&) = default;
};

} // namespace astarscope::ui
