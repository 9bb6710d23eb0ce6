#pragma once

#include "core/base/errors.h"
#include "core/base/text.h"

namespace astarscope {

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

} // namespace astarscope
