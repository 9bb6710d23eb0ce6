#pragma once

#include "core/formats/arrays/npy.h"

#include <filesystem>
#include <map>
#include <vector>

namespace astarscope {

/// The arrays of a NumPy .npz archive, by name.
using NpzArrays = std::map<std::string, NpyArray>;

/// Refuses an archive whose arrays come to more than `mostBytes`, before it inflates them.
NpzArrays readNpz(const std::filesystem::path& path, std::uint64_t mostBytes = mostNpyBytes);

/// The names of an archive's members, without the `.npy`. Nothing is inflated.
std::vector<std::string> arrayNamesIn(const std::filesystem::path& path);

/// The bytes of a compressed archive. The same arrays always give the same bytes.
std::string encodeNpz(const NpzArrays& arrays, std::string_view comment = {});

} // namespace astarscope
