#pragma once

#include "core/base/grid.h"

#include <optional>
#include <string_view>

namespace astarscope {

/// What an image file says of itself, and what OpenCV does not tell before or after decoding it.
struct ImageHeader {
    std::string_view format;
    GridSize size;
    bool isLossy = false;
    std::optional<int> white; ///< The sample value of white, where it is not the largest that fits.
};

/// Knows PNG, PBM, PGM, PPM, BMP, JPEG and TIFF by their content. Throws InputError for anything else, for
/// a file that is plainly cut off, and for a size past the limit.
ImageHeader readImageHeader(std::string_view bytes);

} // namespace astarscope
