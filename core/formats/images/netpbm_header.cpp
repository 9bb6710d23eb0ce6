#include "core/formats/images/image_header.h"
#include "core/formats/io/text_file.h"

#include <algorithm>
#include <array>

namespace astarscope {
namespace {

/// Passes over blanks and comments, then takes the digits that follow. Empty at the end of the text.
std::string_view takeDigits(std::string_view& text, std::string_view format)
{
    const auto isBlank = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
    while (!text.empty() && (isBlank(text.front()) || text.front() == '#'))
        text.remove_prefix(text.front() == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
    const std::string_view digits(
        text.begin(), std::ranges::find_if(text, [](char letter) { return letter < '0' || letter > '9'; }));
    if (digits.empty() && !text.empty())
        throw InputError(concat("the ", format, " image has ",
                                excerpt(text.substr(0, text.find_first_of(" \r\n"))),
                                " where a whole number belongs"));
    text.remove_prefix(digits.size());
    return digits;
}

std::int64_t takeHeaderNumber(std::string_view& text, std::string_view format)
{
    const std::string_view digits = takeDigits(text, format);
    if (text.empty())
        throw InputError(concat("the ", format, " image is cut off inside its header"));
    const auto number = parseInteger(digits);
    if (!number)
        throw InputError(concat("the ", format, " header's number ", excerpt(digits), " is too large"));
    return *number;
}

void checkTextSamples(const ImageHeader& header, std::string_view text, std::int64_t expected)
{
    std::int64_t samples = 0;
    for (std::string_view digits; !(digits = takeDigits(text, header.format)).empty();)
        samples += header.white ? 1 : std::ssize(digits); // A PBM needs no blanks between its bits.
    if (samples < expected)
        header.failAsTooShort();
    if (samples > expected)
        header.failAsTooLong();
}

/// `rest` starts with the blank that ends the header.
std::string_view binarySamplesIn(const ImageHeader& header, std::string_view rest, std::size_t expected)
{
    // By the standard the '\n' would be the first pixel, and every other one would shift.
    rest.remove_prefix(rest.starts_with("\r\n") && rest.size() >= expected + 2 ? 2 : 1);
    if (rest.size() < expected)
        header.failAsTooShort();
    if (const std::string_view surplus = trimmed(rest.substr(expected));
        std::ssize(surplus) >= std::min(header.size.width, header.size.height) && !isImage(surplus))
        header.failAsTooLong();
    return rest.substr(0, expected);
}

} // namespace

ImageHeader readNetpbmHeader(std::string_view bytes)
{
    const int kind = bytes[1] - '1';
    const bool isBinary = kind >= 3;
    const std::string_view format = std::array{"PBM", "PGM", "PPM"}.at(kind % 3);
    std::string_view rest = bytes.substr(2);
    const std::int64_t width = takeHeaderNumber(rest, format);
    ImageHeader header{format, checkedGridSize(width, takeHeaderNumber(rest, format))};
    header.repaired = concat(bytes.substr(0, 2), "\n", width, " ", header.size.height, "\n");

    const std::int64_t samples = std::int64_t{header.size.cells()} * (format == "PPM" ? 3 : 1);
    std::int64_t binaryBytes = (width + 7) / 8 * header.size.height;
    if (format != "PBM") {
        const std::int64_t white = takeHeaderNumber(rest, format);
        if (white < 1 || white > 65535)
            throw InputError(
                concat("the ", format, " header's largest value, ", white, ", is not from 1 to 65535"));
        header.white = static_cast<int>(white);
        header.repaired += white > 255 ? "65535\n" : "255\n"; // Or OpenCV would rescale some kinds.
        binaryBytes = samples * (white > 255 ? 2 : 1);
    }
    if (!isBinary)
        checkTextSamples(header, rest, samples);
    const std::string_view pixels = isBinary ? binarySamplesIn(header, rest, binaryBytes) : rest;
    header.repaired.reserve(header.repaired.size() + pixels.size() + 1);
    header.repaired.append(pixels).push_back('\n'); // OpenCV fails on a number that ends the file.
    return header;
}

} // namespace astarscope
