#pragma once

#include "core/networks/model.h"

#include <string_view>

namespace astarscope {

struct Safetensors {
    NamedTensors tensors;
    std::map<std::string, std::string> metadata;
};

/// Reads the float32 tensors, and passes over int64 ones, which count batches. Throws InputError.
Safetensors decodeSafetensors(std::string_view bytes);

std::string encodeSafetensors(const Safetensors& file);

} // namespace astarscope
