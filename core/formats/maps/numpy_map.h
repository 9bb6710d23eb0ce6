#pragma once

#include "core/formats/maps/map_stack.h"

namespace astarscope {

/// Whether the bytes start like an .npy or an .npz file.
bool isNumpy(std::string_view bytes);

/// Whether a file or an array is named like the starts, goals, paths or costs that go with maps.
bool isNamedAsCompanion(std::string_view name);

/// Of an .npz, only the member named `array` is inflated; if that is empty, the likeliest one.
MapStack decodeNumpyMaps(std::string bytes, const std::string& array);

} // namespace astarscope
