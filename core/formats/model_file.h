#pragma once

#include "core/formats/map_file.h"
#include "core/training/checkpoint.h"

#include <filesystem>

namespace astarscope {

/// Reads an encoder from safetensors, or from a PyTorch or Lightning checkpoint without executing any of it.
/// Throws FileError or InputError, with the path and the cause.
Model readModel(const std::filesystem::path& path);
Model decodeModel(std::string_view bytes);

/// As safetensors, under the names that PyTorch gives the same network. The file is replaced atomically.
void writeModel(const std::filesystem::path& path, const Model& model);

/// With a model that takes pictures, files are read as such.
MapOptions readingFor(const Model* model, MapOptions options);

// A checkpoint is a safetensors file too, which readModel() can read.
Checkpoint readCheckpoint(const std::filesystem::path& path);
void writeCheckpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

} // namespace astarscope
