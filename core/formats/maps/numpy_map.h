#pragma once

#include "core/formats/maps/map_stack.h"

namespace astarscope {

/// Whether the bytes start like an .npy or an .npz file.
bool isNumpy(std::string_view bytes);

/// Of an .npz, only the member named `array` is inflated; if that is empty, the likeliest one.
MapStack decodeNumpyMaps(std::string bytes, const std::string& array);

} // namespace astarscope
