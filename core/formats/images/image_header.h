#pragma once

#include "core/base/errors.h"
#include "core/base/text.h"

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

/// The unsigned integers in an image file, by their offsets.
struct BinaryFields {
    std::string_view format;
    std::string_view bytes;
    bool isBigEndian;

    /// `width` is at most 4.
    std::int64_t at(std::size_t offset, std::size_t width) const
    {
        std::int64_t value = 0;
        const std::string_view field = range(offset, width);
        for (std::size_t i = 0; i < width; ++i)
            value = value << 8 | static_cast<unsigned char>(field[isBigEndian ? i : width - 1 - i]);
        return value;
    }

    std::string_view range(std::size_t offset, std::size_t length) const
    {
        if (offset + length > bytes.size())
            throw InputError(concat("the ", format, " image is cut off"));
        return bytes.substr(offset, length);
    }
};

// The kinds that have a file of their own.
ImageHeader readPngHeader(std::string_view bytes);
ImageHeader readJpegHeader(std::string_view bytes);
ImageHeader readTiffHeader(std::string_view bytes);
ImageHeader readNetpbmHeader(std::string_view bytes);

} // namespace astarscope
