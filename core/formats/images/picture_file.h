#pragma once

#include "core/maps/picture.h"

#include <filesystem>
#include <memory>

namespace astarscope {

using Pictures = std::vector<std::shared_ptr<const Picture>>;

/// An image, or each picture of a .npy array of uint8 that is shaped ([count,] rows, columns, 3).
/// Throws FileError or InputError.
Pictures readPictures(const std::filesystem::path& path);

/// The same from the bytes of a .npy array.
Pictures decodePictures(std::string bytes);

/// Whether the path is that of an image that does not look like a map.
bool showsPicture(const std::filesystem::path& path);

} // namespace astarscope
