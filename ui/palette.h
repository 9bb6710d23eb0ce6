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

inline QColor of(Owner owner)
{
    constexpr std::array<QRgb, enumCount<Owner>> byOwner{0xffbbbbbb, 0xff44aa99, 0xffe8b4c4, 0xff88ccee,
                                                         0xffddcc77, 0xff999933, 0xffaa88dd};
    return byOwner.at(static_cast<std::size_t>(owner));
}

} // namespace astarscope::ui::colours
