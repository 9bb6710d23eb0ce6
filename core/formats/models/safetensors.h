#pragma once

#include "core/networks/model.h"

#include <string_view>

namespace astarscope {

struct Safetensors {
    NamedTensors tensors;
    std::map<std::string, std::string> metadata;
};

/// Reads the floating-point tensors as float32, and passes over the others. Throws InputError.
Safetensors decodeSafetensors(std::string_view bytes);

std::string encodeSafetensors(const Safetensors& file);

} // namespace astarscope
