#pragma once

#include "core/formats/arrays/npy.h"

#include <array>
#include <bit>
#include <cstring>

namespace astarscope {

/// What a tensor in a model file can be made of.
struct ElementType {
    std::string_view inSafetensors;
    std::string_view inTorch;
    std::size_t bytes;
    /// Null for counters and masks, which are no weights.
    float (*toFloat)(std::uint64_t bits) = nullptr;

    float at(std::string_view elements, std::size_t index) const
    {
        std::uint64_t bits = 0;
        std::memcpy(&bits, elements.data() + index * bytes, bytes);
        return toFloat(bits);
    }
};

inline constexpr std::array<ElementType, 10> elementTypes{{
    {"F32", "torch.FloatStorage", 4,
     [](std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }},
    {"F64", "torch.DoubleStorage", 8,
     [](std::uint64_t bits) { return static_cast<float>(std::bit_cast<double>(bits)); }},
    {"F16", "torch.HalfStorage", 2,
     [](std::uint64_t bits) { return static_cast<float>(halfToDouble(bits)); }},
    {"BF16", "torch.BFloat16Storage", 2,
     [](std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16)); }},
    {"I64", "torch.LongStorage", 8},
    {"I32", "torch.IntStorage", 4},
    {"I16", "torch.ShortStorage", 2},
    {"I8", "torch.CharStorage", 1},
    {"U8", "torch.ByteStorage", 1},
    {"BOOL", "torch.BoolStorage", 1},
}};

/// By its name in either format; null if there is none.
inline const ElementType* elementTypeNamed(std::string_view name)
{
    for (const ElementType& type : elementTypes) {
        if (type.inSafetensors == name || type.inTorch == name)
            return &type;
    }
    return nullptr;
}

} // namespace astarscope
