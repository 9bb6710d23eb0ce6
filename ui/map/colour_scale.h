#pragma once

#include <QRgb>

namespace astarscope::ui {

/// Viridis for magnitudes, and blue through the floor's colour to orange for signed values.
struct ColourScale {
    float lowest = 0;
    float highest = 1;
    bool isSigned = false;

    /// From minus to plus `extent`, by the square root, so that a few large values do not blank the rest.
    static ColourScale around(float extent);

    QRgb colourOf(float value, bool isOnDark = false) const;
    QRgb colourAt(float fraction, bool isOnDark = false) const; ///< Along the bar in a legend.
};

} // namespace astarscope::ui
