#pragma once

#include "core/base/enum_names.h"

#include <type_traits>

namespace astarscope {

/// Calls `visitor` with the value as a constant, for an enum with names. That instantiates every case.
template <std::size_t Index = 0, class Enum, class Visitor>
auto forEnum(Enum value, Visitor visitor)
{
    if constexpr (Index + 1 < enumCount<Enum>) {
        if (value != static_cast<Enum>(Index))
            return forEnum<Index + 1>(value, visitor);
    }
    return visitor(std::integral_constant<Enum, static_cast<Enum>(Index)>());
}

} // namespace astarscope
