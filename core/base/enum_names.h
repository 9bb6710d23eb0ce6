#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

// An enum gets its spelling on the command line and in files from a function beside it,
//     constexpr Names<2> enumNames(Colour) { return {"red", "green"}; }
// which lists the enumerators in order.

namespace astarscope {

template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

template <class Enum>
constexpr std::size_t enumCount = enumNames(Enum{}).size();

template <class Enum>
constexpr std::string_view nameOf(Enum value)
{
    return enumNames(value)[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::array<Enum, enumCount<Enum>> enumValues()
{
    std::array<Enum, enumCount<Enum>> values{};
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<Enum>(i);
    return values;
}

template <class Enum>
constexpr std::optional<Enum> enumNamed(std::string_view name)
{
    for (const Enum value : enumValues<Enum>()) {
        if (nameOf(value) == name)
            return value;
    }
    return std::nullopt;
}

} // namespace astarscope
