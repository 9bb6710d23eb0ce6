#include "core/formats/images/image_header.h"

#include <zlib.h>

#include <array>
#include <memory>

// OpenCV passes over rows beyond the stated size, and loses a transparent grey.

namespace astarscope {
namespace {

/// Of the pixels before they are deflated. Each row starts with a byte that names its filter.
std::size_t bytesOfRows(GridSize size, std::int64_t pixelBits, bool isInterlaced)
{
    using Passes = std::vector<std::array<int, 4>>; // The first column and row, and the strides.
    const Passes adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                       {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    std::size_t bytes = 0;
    for (const auto& [x, y, across, down] : isInterlaced ? adam7 : Passes{{0, 0, 1, 1}}) {
        if (const int width = (size.width - x + across - 1) / across; width > 0)
            bytes += (size.height - y + down - 1) / down * (1 + (width * pixelBits + 7) / 8);
    }
    return bytes;
}

} // namespace

ImageHeader readPngHeader(std::string_view bytes)
{
    constexpr std::array channelsOfColourType{1, 0, 3, 1, 2, 0, 4};
    const BinaryFields fields{"PNG", bytes, true};
    ImageHeader header{fields.format, checkedGridSize(fields.at(16, 4), fields.at(20, 4))};
    const std::int64_t depth = fields.at(24, 1);
    const std::int64_t colourType = fields.at(25, 1);
    if (depth < 1 || depth > 16 || colourType >= std::ssize(channelsOfColourType))
        throw InputError("the PNG image is damaged: its header names no known kind of pixel");

    std::string deflated;
    for (std::size_t offset = 8; fields.range(offset + 4, 4) != "IEND";) {
        const std::string_view type = fields.range(offset + 4, 4);
        const std::string_view data = fields.range(offset + 8, fields.at(offset, 4));
        if (type == "IDAT")
            deflated += data;
        if (type == "eXIf")
            header.exif = data;
        if (type == "tRNS" && colourType == 0) // Fewer than 8 bits are stretched to 8 by the decoder.
            header.transparentGrey = fields.at(offset + 8, 2) * (depth < 8 ? 255 / ((1 << depth) - 1) : 1);
        offset += data.size() + 12;
    }

    const std::size_t expected =
        bytesOfRows(header.size, depth * channelsOfColourType.at(colourType), fields.at(28, 1) != 0);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): unlike a vector, this costs nothing if the header lies.
    const auto rows = std::make_unique_for_overwrite<Bytef[]>(expected);
    uLongf length = expected;
    const int status =
        uncompress(rows.get(), &length, reinterpret_cast<const Bytef*>(deflated.data()), deflated.size());
    if (status == Z_BUF_ERROR)
        header.failAsTooLong();
    if (status != Z_OK)
        throw InputError("the PNG image is damaged: its pixels do not inflate");
    if (length < expected)
        header.failAsTooShort();
    return header;
}

} // namespace astarscope
