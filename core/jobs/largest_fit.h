#pragma once

#include <cstdint>

namespace astarscope {

/// The largest count for which `fits` holds, or 0.
template <class Fits>
std::int64_t largestFit(Fits fits)
{
    std::int64_t fitting = 0;
    std::int64_t tooMany = 1;
    for (; fits(tooMany); tooMany *= 2)
        fitting = tooMany;
    while (tooMany - fitting > 1) {
        const std::int64_t middle = (fitting + tooMany) / 2;
        (fits(middle) ? fitting : tooMany) = middle;
    }
    return fitting;
}

} // namespace astarscope
