#pragma once

#include "core/formats/arrays/npy.h"

#include <filesystem>
#include <map>

namespace astarscope {

/// The arrays of a NumPy .npz archive, by name.
using NpzArrays = std::map<std::string, NpyArray>;

/// Refuses an archive whose arrays come to more than `mostBytes`, before it inflates them.
NpzArrays readNpz(const std::filesystem::path& path, std::uint64_t mostBytes = mostNpyBytes);

/// The bytes of a compressed archive. The same arrays always give the same bytes.
std::string encodeNpz(const NpzArrays& arrays);

} // namespace astarscope
