#include "ui/map/colour_scale.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace astarscope::ui {
namespace {

using Ramp = std::array<QRgb, 255>; // Odd, so that one entry is the middle.

constexpr Ramp rampThrough(std::span<const QRgb> stops)
{
    Ramp ramp{};
    constexpr int last = ramp.size() - 1;
    for (int index = 0; index <= last; ++index) {
        const int place = index * static_cast<int>(stops.size() - 1);
        const QRgb from = stops[place / last];
        const QRgb to = stops[(place + last - 1) / last];
        const auto mix = [&](int a, int b) { return a + (b - a) * (place % last) / last; };
        ramp[index] =
            qRgb(mix(qRed(from), qRed(to)), mix(qGreen(from), qGreen(to)), mix(qBlue(from), qBlue(to)));
    }
    return ramp;
}

constexpr Ramp viridis = rampThrough(std::array<QRgb, 9>{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                                         0x28ae80, 0x5ec962, 0xaddc30, 0xfde725});
constexpr Ramp blueToOrange =
    rampThrough(std::array<QRgb, 5>{0x004c80, 0x56b4e9, 0xffffff, 0xf0b040, 0xb34700});
constexpr Ramp blueToOrangeOnDark =
    rampThrough(std::array<QRgb, 5>{0x9fdcff, 0x2a78b8, 0x101318, 0xb86a14, 0xffd08a});

} // namespace

ColourScale ColourScale::around(float extent)
{
    return {-extent, extent, true};
}

QRgb ColourScale::colourOf(float value, bool isOnDark) const
{
    if (highest <= lowest)
        return colourAt(0.5F, isOnDark);
    if (isSigned)
        return colourAt(0.5F + 0.5F * std::copysign(std::sqrt(std::abs(value) / highest), value), isOnDark);
    return colourAt((value - lowest) / (highest - lowest), isOnDark);
}

QRgb ColourScale::colourAt(float fraction, bool isOnDark) const
{
    const Ramp& ramp = !isSigned ? viridis : isOnDark ? blueToOrangeOnDark : blueToOrange;
    const float inRange = fraction > 0 ? std::min(fraction, 1.0F) : 0; // NaN too.
    return ramp[std::lrint(inRange * (ramp.size() - 1))];
}

} // namespace astarscope::ui
