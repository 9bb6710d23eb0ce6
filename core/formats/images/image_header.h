#pragma once

#include "core/base/grid.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace astarscope {

/// What an image file says of itself, and what OpenCV does not tell before or after decoding it.
struct ImageHeader {
    std::string_view format;
    GridSize size;
    bool isLossy = false;
    std::optional<int> white; ///< The sample value of white, where it is not the largest that fits.
    std::optional<int> transparentGrey;
    std::vector<bool> opacity; ///< Of each pixel, where OpenCV would drop it; otherwise empty.
    bool isFloat = false;
    std::string exif;
    bool isZeroWhite = false;
    bool hasPaddingForAlpha = false; ///< A fourth channel means nothing.
    std::string repaired;            ///< The file as OpenCV needs it; empty if it will do as it is.

    /// How the pixels are stored, in the numbers of EXIF: 1 is upright.
    int orientation() const;

    /// Throws InputError: there are fewer pixels than the size says.
    [[noreturn]] void failAsTooShort() const;
    [[noreturn]] void failAsTooLong() const;
};

/// Whether the bytes start like a PNG, PBM, PGM, PPM, BMP, JPEG, TIFF, WebP or GIF image.
bool isImage(std::string_view bytes);

/// Throws InputError for a GIF and anything else, for a size past the limit, and for pixels that do not match
/// the size.
ImageHeader readImageHeader(std::string_view bytes);

// The kinds that have a file of their own.
ImageHeader readPngHeader(std::string_view bytes);
ImageHeader readJpegHeader(std::string_view bytes);
ImageHeader readTiffHeader(std::string_view bytes);
ImageHeader readNetpbmHeader(std::string_view bytes);

} // namespace astarscope
