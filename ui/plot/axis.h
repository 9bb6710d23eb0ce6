#pragma once

#include <QString>

#include <optional>
#include <vector>

namespace astarscope::ui {

struct Axis {
    double first = 0; ///< Above 0 if it is logarithmic.
    double last = 1;
    bool isLogarithmic = false;
    /// The values up to it take half of the length, and the rest the other half.
    std::optional<double> breakAt;
    QString title;
    QString unitName;
    double unit = 1; ///< The values that make one unit on the tick labels.
    bool isWhole = false;

    /// Between values and fractions of the length. Both go on beyond the ends.
    double fractionOf(double value) const;
    double at(double fraction) const;
    bool contains(double value) const { return value >= first && value <= last; }

    /// Takes on the limits that are set, and stays the right way round.
    void limitTo(std::optional<double> lowest, std::optional<double> highest);
};

struct Tick {
    double fraction = 0;
    QString label;
};

/// About `count` round values.
std::vector<Tick> ticksOf(const Axis& axis, int count);

} // namespace astarscope::ui
