#pragma once

#include "core/formats/map_file.h"
#include "core/search/search.h"

namespace astarscope::app {

/// The start and the goal as they were typed, if they were.
struct TypedEndpoints {
    std::optional<std::string> start;
    std::optional<std::string> goal;
    bool areInMetres = false;

    /// With the map's own for those that are missing. Throws InputError, in the terms that were typed, unless
    /// both are passable.
    Endpoints on(const MapReading& reading, const std::string& file) const;
};

} // namespace astarscope::app
