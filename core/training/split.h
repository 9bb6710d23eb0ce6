#pragma once

#include "core/training/dataset.h"

namespace astarscope {

enum class Split : std::uint8_t { Test, Validation, Train, All };

constexpr Names<4> enumNames(Split)
{
    return {"test", "validation", "train", "all"};
}

/// Of the rows that share a map, at most `limit` are kept, evenly spread. Throws InputError if there are
/// none.
std::vector<Example> examplesOf(Dataset data, Split split, std::optional<int> limit = std::nullopt);

} // namespace astarscope
