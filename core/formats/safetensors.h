#pragma once

#include "core/networks/model.h"

#include <string_view>

namespace astarscope {

/// Reads the float32 tensors, and passes over int64 ones, which count batches. Throws InputError.
NamedTensors decodeSafetensors(std::string_view bytes);

} // namespace astarscope
