#include "core/formats/images/image_header.h"
#include "core/formats/io/binary_fields.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

// OpenCV says nothing of why a PNG fails, and loses a transparent grey, so the chunks are read here first.

namespace astarscope {
namespace {

/// Measures a zlib stream without keeping it.
class InflatedLength {
public:
    InflatedLength()
    {
        if (inflateInit(&m_stream) != Z_OK)
            throw std::bad_alloc();
    }
    InflatedLength(const InflatedLength&) = delete;
    InflatedLength& operator=(const InflatedLength&) = delete;
    ~InflatedLength() { inflateEnd(&m_stream); }

    std::int64_t bytes() const { return static_cast<std::int64_t>(m_stream.total_out); }

    /// Gives up once the length is past `limit`.
    void add(std::string_view deflated, std::int64_t limit)
    {
        m_stream.next_in = reinterpret_cast<const Bytef*>(deflated.data());
        m_stream.avail_in = deflated.size();
        int status = Z_OK;
        while (status == Z_OK && bytes() <= limit) {
            m_stream.next_out = m_scratch.data();
            m_stream.avail_out = m_scratch.size();
            status = inflate(&m_stream, Z_NO_FLUSH);
        }
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            throw InputError("the PNG image is damaged: its pixels do not inflate");
    }

private:
    z_stream m_stream{};
    std::array<Bytef, 32'768> m_scratch{};
};

/// Each row starts with a byte that names its filter.
std::int64_t bytesOfRows(std::int64_t width, std::int64_t height, std::int64_t pixelBits)
{
    return width == 0 ? 0 : height * (1 + (width * pixelBits + 7) / 8);
}

std::int64_t bytesOfInterlacedRows(GridSize size, std::int64_t pixelBits)
{
    struct Pass {
        Point first;
        Point stride;
    };
    std::int64_t bytes = 0;
    for (const auto& [first, stride] :
         {Pass{{0, 0}, {8, 8}}, Pass{{4, 0}, {8, 8}}, Pass{{0, 4}, {4, 8}}, Pass{{2, 0}, {4, 4}},
          Pass{{0, 2}, {2, 4}}, Pass{{1, 0}, {2, 2}}, Pass{{0, 1}, {1, 2}}})
        bytes += bytesOfRows((size.width - first.x + stride.x - 1) / stride.x,
                             (size.height - first.y + stride.y - 1) / stride.y, pixelBits);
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
    const std::int64_t pixelBits = depth * channelsOfColourType.at(colourType);
    const std::int64_t expected = fields.at(28, 1) == 0
                                      ? bytesOfRows(header.size.width, header.size.height, pixelBits)
                                      : bytesOfInterlacedRows(header.size, pixelBits);

    InflatedLength pixels;
    for (std::size_t offset = 8; fields.range(offset + 4, 4) != "IEND";) {
        const std::string_view type = fields.range(offset + 4, 4);
        const std::string_view data = fields.range(offset + 8, fields.at(offset, 4));
        if (type == "IDAT")
            pixels.add(data, expected);
        if (type == "tRNS" && colourType == 0) // Fewer than 8 bits are stretched to 8 by the decoder.
            header.transparentGrey = fields.at(offset + 8, 2) * (depth < 8 ? 255 / ((1 << depth) - 1) : 1);
        offset += data.size() + 12;
    }
    if (pixels.bytes() < expected)
        header.failAsTooShort();
    if (pixels.bytes() > expected)
        header.failAsTooLong();
    return header;
}

} // namespace astarscope
