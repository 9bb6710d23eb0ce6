#pragma once

#include "core/base/grid.h"

#include <vector>

namespace astarscope {

struct Picture {
    static constexpr int channels = 3;

    GridSize size;
    std::vector<std::uint8_t> rgb; ///< Red, green and blue of each pixel, row by row from the top.

    /// The grid that has `tile` pixels across each cell. Throws InputError if some would be left over.
    GridSize gridFor(int tile) const;

    /// Whether it has no colour and at most three greys, as the image of an occupancy map does.
    bool looksLikeMap() const;

    friend bool operator==(const Picture&, const Picture&) = default;
};

} // namespace astarscope
