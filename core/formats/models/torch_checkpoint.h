#pragma once

#include "core/networks/model.h"

#include <string_view>

namespace astarscope {

/// Whether the bytes start like a file from torch.save, in the format since PyTorch 1.6 or the one before.
bool isTorchCheckpoint(std::string_view bytes);

/// Every floating-point tensor in it, as float32. A name is the path to the tensor, with '/' after the key of
/// a dictionary or list, and '.' after a module: "state_dict/encoder.model.0.weight".
/// Nothing in the file is executed. Throws InputError.
NamedTensors decodeTorchCheckpoint(std::string_view bytes, std::uint64_t mostBytes);

} // namespace astarscope
