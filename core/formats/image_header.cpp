#include "core/formats/image_header.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace astarscope {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void failAsCutOff(std::string_view format)
{
    throw InputError(concat("the ", format, " image is cut off"));
}

struct Fields {
    std::string_view format;
    std::string_view bytes;
    bool isBigEndian;

    std::int64_t at(std::size_t offset, std::size_t width) const
    {
        if (offset + width > bytes.size())
            failAsCutOff(format);
        std::int64_t value = 0;
        for (std::size_t i = 0; i < width; ++i)
            value =
                value << 8 | static_cast<unsigned char>(bytes[offset + (isBigEndian ? i : width - 1 - i)]);
        return value;
    }
};

ImageHeader readPng(std::string_view bytes)
{
    const Fields fields{"PNG", bytes, true};
    const GridSize size = checkedGridSize(fields.at(16, 4), fields.at(20, 4));
    if (bytes.rfind("IEND") == std::string_view::npos)
        failAsCutOff(fields.format);
    return {fields.format, size};
}

ImageHeader readBmp(std::string_view bytes)
{
    const Fields fields{"BMP", bytes, false};
    constexpr int oldestHeaderBytes = 12;
    if (fields.at(14, 4) == oldestHeaderBytes)
        return {fields.format, checkedGridSize(fields.at(18, 2), fields.at(20, 2))};
    const std::int64_t rows = static_cast<std::int32_t>(fields.at(22, 4)); // Negative when stored top down.
    return {fields.format, checkedGridSize(fields.at(18, 4), std::abs(rows))};
}

ImageHeader readJpeg(std::string_view bytes)
{
    const Fields fields{"JPEG", bytes, true};
    for (std::size_t offset = 2;;) {
        const std::int64_t marker = fields.at(offset, 2);
        const bool startsFrame =
            marker >> 4 == 0xffc && marker != 0xffc4 && marker != 0xffc8 && marker != 0xffcc;
        if (startsFrame) {
            const GridSize size = checkedGridSize(fields.at(offset + 7, 2), fields.at(offset + 5, 2));
            // OpenCV would fill the missing part with grey and say nothing.
            if (bytes.find("\xff\xd9", bytes.rfind("\xff\xda")) == std::string_view::npos)
                failAsCutOff(fields.format);
            return {fields.format, size, true};
        }
        offset += marker == 0xffff ? 1 : 2 + fields.at(offset + 2, 2);
    }
}

ImageHeader readTiff(std::string_view bytes)
{
    constexpr int widthTag = 256;
    constexpr int heightTag = 257;
    constexpr int shortType = 3;
    const Fields fields{"TIFF", bytes, bytes.front() == 'M'};
    const std::int64_t directory = fields.at(4, 4);
    std::array<std::int64_t, 2> lengths{};
    for (std::int64_t index = 0; index < fields.at(directory, 2); ++index) {
        const std::int64_t entry = directory + 2 + 12 * index;
        if (const std::int64_t tag = fields.at(entry, 2); tag == widthTag || tag == heightTag)
            lengths.at(tag - widthTag) = fields.at(entry + 8, fields.at(entry + 2, 2) == shortType ? 2 : 4);
    }
    return {fields.format, checkedGridSize(lengths[0], lengths[1])};
}

ImageHeader readNetpbm(std::string_view bytes)
{
    const int kind = bytes[1] - '1';
    const std::string_view format = std::array{"PBM", "PGM", "PPM"}.at(kind % 3);
    std::size_t offset = 2;
    const auto nextNumber = [&] {
        constexpr std::string_view blanks = " \t\r\n\v\f";
        while ((offset = bytes.find_first_not_of(blanks, offset)) < bytes.size() && bytes[offset] == '#')
            offset = bytes.find_first_of("\r\n", offset);
        if (offset >= bytes.size())
            failAsCutOff(format);
        const std::size_t start = std::exchange(offset, bytes.find_first_not_of("0123456789", offset));
        const auto number = parseInteger(bytes.substr(start, offset - start));
        if (!number)
            throw InputError(concat("the ", format, " header holds something other than numbers"));
        return *number;
    };
    const std::int64_t width = nextNumber();
    ImageHeader header{format, checkedGridSize(width, nextNumber())};
    if (format == "PBM")
        return header;

    const std::int64_t white = nextNumber();
    if (white < 1 || white > 65535)
        throw InputError(
            concat("the ", format, " header's largest value, ", white, ", is not from 1 to 65535"));
    // OpenCV scales only text files of 8 bits to the full range.
    if (const bool isBinary = kind >= 3; isBinary || white > 255)
        header.white = static_cast<int>(white);
    return header;
}

} // namespace

ImageHeader readImageHeader(std::string_view bytes)
{
    if (bytes.starts_with("\x89PNG"))
        return readPng(bytes);
    if (bytes.starts_with("BM"))
        return readBmp(bytes);
    if (bytes.starts_with("\xff\xd8"))
        return readJpeg(bytes);
    if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv))
        return readTiff(bytes);
    if (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6')
        return readNetpbm(bytes);
    throw InputError(bytes.empty() ? "the file is empty"
                                   : "this is not a PNG, PGM, PBM, PPM, BMP, JPEG or TIFF image");
}

} // namespace astarscope
