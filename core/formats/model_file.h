// Public API.
#pragma once

#include "core/networks/model.h"

#include <filesystem>

namespace astarscope {

/// Reads an encoder from safetensors, or from a PyTorch or Lightning checkpoint without executing any of it.
/// Throws FileError or InputError, with the path and the cause.
Model readModel(const std::filesystem::path& path);

} // namespace astarscope
