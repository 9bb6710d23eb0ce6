#pragma once

#include "core/base/grid.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Text for and from people. Nothing here depends on the process's locale.

namespace astarscope {

std::string toText(double value);
std::string toText(Point point);   ///< "3,4"
std::string toText(GridSize size); ///< "400x200"

inline std::string_view toText(std::string_view text)
{
    return text;
}

template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, bool> = true>
std::string toText(Integer value)
{
    return std::to_string(value);
}

template <class... Parts>
std::string concat(const Parts&... parts)
{
    std::string text;
    ((text += toText(parts)), ...);
    return text;
}

template <class Parts = std::vector<std::string>>
std::string joined(const Parts& parts, std::string_view separator)
{
    std::string text;
    for (const auto& part : parts)
        text += concat(&part == parts.data() ? "" : separator, part);
    return text;
}

std::string groupDigits(std::int64_t value);                    ///< "29,031"
std::string counted(std::int64_t count, std::string_view noun); ///< "1 step", "2,000 steps"
std::string withDecimals(double value, int decimals);
std::string formatBytes(std::int64_t bytes); ///< Three significant digits in binary units: "313 KiB"
std::string formatDuration(double seconds);  ///< "2 min 5 s"
std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view utf8);

/// Puts `spell(code point)` for each control character, which a file may hold, and a terminal would obey.
std::string replaceControls(std::string_view utf8, std::string (*spell)(char32_t));
/// With a space for each.
std::string withoutControls(std::string_view utf8);

std::optional<std::int64_t> parseInteger(std::string_view text);
std::optional<double> parseNumber(std::string_view text); ///< "+1.5", "2e-3", and also "nan" and "inf"

// These throw InputError, with the expected form in its message.
Point parsePoint(std::string_view text);        ///< "X,Y"
GridSize parseGridSize(std::string_view text);  ///< "WxH"
std::int64_t parseBytes(std::string_view text); ///< "512MiB", "8 GB", "4096"

} // namespace astarscope
