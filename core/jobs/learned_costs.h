// Public API.
#pragma once

#include "core/networks/model.h"
#include "core/runs/records.h"

namespace astarscope {

/// The costs that a model gives a search's map and ends. It uses an allocator of its own under `budget`.
std::vector<float> predictCosts(const Model& model, const SearchStart& search, Device& device,
                                std::int64_t budget);
std::vector<float> predictCosts(const Model& model, const SearchStart& search, Device& device,
                                Allocator& allocator);

} // namespace astarscope
