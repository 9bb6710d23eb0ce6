#pragma once

#include "core/memory/allocator.h"
#include "ui/common/tone.h"

#include <QColor>

namespace astarscope::ui {

/// A theme's colours. Every ink has a contrast of 4.5 to 1 on every ground. Readers with any kind of colour
/// blindness can tell the runs apart, and no colour is ever the only cue.
struct Colours {
    bool isDark;

    // Grounds.
    QRgb window, panel, hover, selection;
    QRgb border, grid;

    // Inks.
    QRgb text, muted, accent, success, warning, failure;
    std::array<QRgb, 6> series;

    // Fills.
    std::array<QRgb, enumCount<Owner>> owners;
    QRgb wall, freeCell, unknownCell, gradedCell, history, frontier, path, start, goal, terrain, coarseGraph;

    QColor of(Tone tone) const;
    QColor of(Owner owner) const { return owners.at(static_cast<std::size_t>(owner)); }
    QColor ofRun(int colour) const { return series.at(colour % series.size()); }

    /// A panel with a share of an ink in it.
    QColor tinted(const QColor& ink, float share = 0.09F) const;
};

/// Figures always have the light ones.
extern const Colours lightColours;
extern const Colours darkColours;

/// Those of the theme in force.
const Colours& colours();

} // namespace astarscope::ui
