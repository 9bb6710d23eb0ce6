#include "core/base/text.h"

#include "core/base/errors.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace astarscope {
namespace {

template <class... Format>
std::string printDouble(double value, Format... format)
{
    std::array<char, 400> digits{}; // Room for the largest double in fixed notation.
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr};
}

std::optional<std::pair<std::int64_t, std::int64_t>> parsePair(std::string_view text, char separator)
{
    const auto split = text.find(separator);
    if (split == std::string_view::npos)
        return std::nullopt;
    const auto first = parseInteger(text.substr(0, split));
    const auto second = parseInteger(text.substr(split + 1));
    if (!first || !second)
        return std::nullopt;
    return std::pair{*first, *second};
}

std::optional<double> bytesPerUnit(const std::string& unit)
{
    if (unit.empty() || unit == "b")
        return 1;
    const auto prefix = std::string_view("kmgt").find(unit.front());
    const std::string suffix = unit.substr(1);
    if (prefix == std::string_view::npos || !(suffix.empty() || suffix == "b" || suffix == "ib"))
        return std::nullopt;
    return std::pow(suffix == "b" ? 1000 : 1024, prefix + 1);
}

} // namespace

std::string toText(double value)
{
    return printDouble(value, std::chars_format::general, 6);
}

std::string toText(Point point)
{
    return concat(point.x, ",", point.y);
}

std::string toText(GridSize size)
{
    return concat(size.width, "x", size.height);
}

std::string groupDigits(std::int64_t value)
{
    std::string text = std::to_string(value);
    const std::size_t firstDigit = value < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > firstDigit + 3; end -= 3)
        text.insert(end - 3, ",");
    return text;
}

std::string counted(std::int64_t count, std::string_view noun)
{
    return concat(groupDigits(count), " ", noun, count == 1 ? "" : "s");
}

std::string withDecimals(double value, int decimals)
{
    return printDouble(value, std::chars_format::fixed, decimals);
}

std::string formatBytes(std::int64_t bytes)
{
    static constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; std::abs(value) >= 1023.5; ++unit)
        value /= 1024;
    const double scale = std::abs(value) >= 100 ? 1 : std::abs(value) >= 10 ? 10 : 100;
    return concat(std::round(value * scale) / scale, " ", units.at(unit));
}

std::string formatDuration(double seconds)
{
    const long whole = std::lround(seconds);
    if (whole >= 3600)
        return concat(whole / 3600, " h ", whole / 60 % 60, " min");
    return concat(whole >= 60 ? concat(whole / 60, " min ") : "", whole % 60, " s");
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    }
    return lower;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view withoutByteOrderMark(std::string_view utf8)
{
    return utf8.substr(utf8.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string replaceControls(std::string_view utf8, std::string (*spell)(char32_t))
{
    std::string text;
    for (const unsigned char byte : utf8) {
        const bool endsHighControl = byte >= 0x80 && byte < 0xa0 && text.ends_with('\xc2');
        if (endsHighControl)
            text.pop_back();
        if (endsHighControl || byte < ' ' || byte == 0x7f)
            text += spell(byte);
        else
            text += static_cast<char>(byte);
    }
    return text;
}

std::string withoutControls(std::string_view utf8)
{
    return replaceControls(utf8, [](char32_t) { return std::string(" "); });
}

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    text = trimmed(text);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

std::optional<double> parseNumber(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

Point parsePoint(std::string_view text)
{
    const auto pair = parsePair(text, ',');
    if (!pair || !std::in_range<std::int32_t>(pair->first) || !std::in_range<std::int32_t>(pair->second))
        throw InputError(concat("'", text, "' is not a point: write the column and row as X,Y, like 12,40"));
    return {static_cast<std::int32_t>(pair->first), static_cast<std::int32_t>(pair->second)};
}

GridSize parseGridSize(std::string_view text)
{
    const auto pair = parsePair(lowerCase(text), 'x');
    if (!pair)
        throw InputError(concat("'", text, "' is not a map size: write width by height, like 400x200"));
    return checkedGridSize(pair->first, pair->second);
}

std::int64_t parseBytes(std::string_view text)
{
    text = trimmed(text);
    const char* const last = text.data() + text.size();
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), last, number, std::chars_format::fixed);
    const auto unit = bytesPerUnit(lowerCase(trimmed({end, last})));
    if (error != std::errc() || !unit)
        throw InputError(concat("'", text, "' is not a memory size: write it like 512MiB or 8GB"));

    constexpr std::int64_t largest = std::int64_t{1} << 50;
    const double bytes = number * *unit;
    if (std::isnan(bytes) || bytes < 1 || bytes > static_cast<double>(largest))
        throw InputError(
            concat("the memory size '", text, "' is not between 1 B and ", formatBytes(largest)));
    return std::llround(bytes);
}

} // namespace astarscope
