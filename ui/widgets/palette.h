#pragma once

#include "core/memory/allocator.h"

#include <QColor>

// Colours that readers with any kind of colour blindness can tell apart. None is ever the only cue.

namespace astarscope::ui::colours {

constexpr QRgb wall = 0xff303030;
constexpr QRgb freeCell = 0xffffffff;
constexpr QRgb unknownCell = 0xffb4b4b4;
constexpr QRgb history = 0xff56b4e9;
constexpr QRgb frontier = 0xffe69f00;
constexpr QRgb path = 0xff0072b2;
constexpr QRgb start = 0xff009e73;
constexpr QRgb goal = 0xfff0e442;
constexpr QRgb alarm = 0xffd55e00;

/// For a run's lines.
inline QColor ofSeries(std::size_t index, const QColor& paper)
{
    constexpr std::array<QRgb, 6> series{0xff0072b2, 0xff882255, 0xff117733,
                                         0xff332288, 0xff997700, 0xff666666};
    const QColor colour = series.at(index % series.size());
    return paper.lightness() > 128 ? colour : colour.lighter(170);
}

inline QColor of(Owner owner)
{
    constexpr std::array<QRgb, enumCount<Owner>> byOwner{0xffbbbbbb, 0xff44aa99, 0xffe8b4c4, 0xff88ccee,
                                                         0xffddcc77, 0xff999933, 0xffaa88dd};
    return byOwner.at(static_cast<std::size_t>(owner));
}

} // namespace astarscope::ui::colours
