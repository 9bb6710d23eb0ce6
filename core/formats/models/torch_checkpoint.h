#pragma once

#include "core/networks/model.h"

#include <string_view>

namespace astarscope {

/// The float32 tensors of a file from torch.save: a state dict, or a Lightning checkpoint that holds one.
/// Nothing in the file is executed. Throws InputError.
NamedTensors decodeTorchCheckpoint(std::string_view bytes, std::uint64_t mostBytes);

} // namespace astarscope
