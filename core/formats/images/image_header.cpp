#include "core/formats/images/image_header.h"

#include "core/formats/images/binary_fields.h"

#include <algorithm>

namespace astarscope {
namespace {

using namespace std::string_view_literals;

ImageHeader readBmpHeader(std::string_view bytes)
{
    constexpr int oldestHeaderBytes = 12;
    constexpr int headerBytesWithAlphaMask = 56;
    constexpr int newestHeaderBytes = 124;
    const BinaryFields fields{"BMP", bytes, false};
    const std::int64_t headerBytes = fields.at(14, 4);
    const bool isOldest = headerBytes == oldestHeaderBytes;
    // The rows are negative when they are stored from the top down.
    const std::int64_t rows = isOldest ? fields.at(20, 2) : static_cast<std::int32_t>(fields.at(22, 4));
    ImageHeader header{fields.format, checkedGridSize(fields.at(18, isOldest ? 2 : 4), std::abs(rows))};
    header.hasPaddingForAlpha = headerBytes < headerBytesWithAlphaMask || fields.at(66, 4) == 0;

    if (const bool isRunLengthCoded = !isOldest && (fields.at(30, 4) == 1 || fields.at(30, 4) == 2);
        isRunLengthCoded)
        return header;
    const std::int64_t rowBytes = (header.size.width * fields.at(isOldest ? 24 : 28, 2) + 31) / 32 * 4;
    const std::int64_t surplus = std::ssize(bytes) - fields.at(10, 4) - rowBytes * header.size.height;
    if (surplus < 0)
        header.failAsTooShort();
    // Only the newest header lets a colour profile follow the pixels.
    if (headerBytes < newestHeaderBytes &&
        surplus >= std::max<std::int64_t>(std::min(rowBytes, 4 * std::abs(rows)), 4))
        header.failAsTooLong();
    return header;
}

std::string_view withoutByteOrderMark(std::string_view bytes)
{
    return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

using HeaderReader = ImageHeader (*)(std::string_view);

HeaderReader readerFor(std::string_view bytes)
{
    if (bytes.starts_with("\x89PNG"))
        return readPngHeader;
    if (bytes.starts_with("BM") && bytes.substr(0, 18).find('\0') != std::string_view::npos)
        return readBmpHeader;
    if (bytes.starts_with("\xff\xd8"))
        return readJpegHeader;
    if (const std::string_view magic = bytes.substr(0, 4);
        magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv)
        return readTiffHeader;
    if (const std::string_view text = withoutByteOrderMark(bytes);
        text.size() > 2 && text[0] == 'P' && text[1] >= '1' && text[1] <= '6' &&
        " \t\r\n#"sv.find(text[2]) != std::string_view::npos)
        return [](std::string_view all) { return readNetpbmHeader(withoutByteOrderMark(all)); };
    return nullptr;
}

} // namespace

void ImageHeader::failAsTooShort() const
{
    throw InputError(concat("the ", format, " image is cut off: it holds fewer pixels than the ", size,
                            " that its header states"));
}

void ImageHeader::failAsTooLong() const
{
    throw InputError(
        concat("the ", format, " image holds more pixels than the ", size, " that its header states"));
}

bool isImage(std::string_view bytes)
{
    return readerFor(bytes) != nullptr;
}

ImageHeader readImageHeader(std::string_view bytes)
{
    if (const HeaderReader read = readerFor(bytes))
        return read(bytes);
    throw InputError(bytes.empty() ? "the file is empty"
                                   : "this is not a PNG, PGM, PBM, PPM, BMP, JPEG or TIFF image");
}

} // namespace astarscope
