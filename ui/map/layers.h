#pragma once

#include "core/base/enum_names.h"

#include <cstdint>

namespace astarscope::ui {

/// A number for each cell, drawn in colour.
enum class Field : std::uint8_t { None, Order, G, F, Cost, Softmax, Gradient, Heuristic, Error };

constexpr Names<9> enumNames(Field)
{
    return {"none", "order", "g", "f", "cost", "softmax", "gradient", "h", "error"};
}

struct Layers {
    bool history = true;
    bool frontier = true;
    bool path = true;
    Field field = Field::None;
    bool picture = true; ///< Or the terrain, where there is none.
    bool demonstration = true;
    bool coarseGraph = true; ///< The part of it that a guide searched.

    friend bool operator==(const Layers&, const Layers&) = default;
};

} // namespace astarscope::ui
