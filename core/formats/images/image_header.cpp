#include "core/formats/images/image_header.h"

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

ImageHeader readWebpHeader(std::string_view bytes)
{
    const BinaryFields fields{"WebP", bytes, false};
    ImageHeader header{fields.format};
    for (std::int64_t offset = 12; offset < 8 + fields.at(4, 4);) {
        const std::string_view type = fields.range(offset, 4);
        const std::int64_t length = fields.at(offset + 4, 4);
        const std::string_view data = fields.range(offset + 8, length);
        const auto sideAt = [&](int byte, int bit) {
            return fields.at(offset + 8 + byte, 4) >> bit & 0x3fff;
        };
        if (type == "ANIM")
            throw InputError("an animated WebP is not read; save one frame as a PNG");
        if (type == "VP8X") // OpenCV allocates for this canvas.
            checkedGridSize(fields.at(offset + 12, 3) + 1, fields.at(offset + 15, 3) + 1);
        if (type == "VP8 ")
            header.size = checkedGridSize(sideAt(6, 0), sideAt(6, 16));
        if (type == "VP8L")
            header.size = checkedGridSize(sideAt(1, 0) + 1, sideAt(1, 14) + 1);
        if (type == "EXIF")
            header.exif = data;
        header.isLossy |= type == "VP8 ";
        offset += 8 + length + length % 2;
    }
    return header;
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
    if (bytes.starts_with("RIFF") && bytes.substr(4).find("WEBP") == 4)
        return readWebpHeader;
    if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a"))
        return
            [](std::string_view) -> ImageHeader { throw InputError("a GIF is not read; save it as a PNG"); };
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

int ImageHeader::orientation() const
{
    constexpr int orientationTag = 0x112;
    const std::string_view tags = std::string_view(exif).substr(exif.starts_with("Exif\0\0"sv) ? 6 : 0);
    const BinaryFields fields{format, tags, tags.starts_with("MM")};
    try {
        const std::int64_t directory = fields.at(4, 4);
        for (std::int64_t index = 0; index < fields.at(directory, 2); ++index) {
            if (const std::int64_t entry = directory + 2 + 12 * index; fields.at(entry, 2) == orientationTag)
                return static_cast<int>(fields.at(entry + 8, 2));
        }
    } catch (const InputError&) {
        return 1; // Viewers too show an image as it is stored when its EXIF is absent or damaged.
    }
    return 1;
}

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
                                   : "this is not a PNG, PGM, PBM, PPM, BMP, JPEG, TIFF or WebP image");
}

} // namespace astarscope
