#pragma once

#include "app/commands.h"
#include "core/search/search.h"

namespace astarscope::app {

/// The start and goal as typed, in cells or in metres, or else the map's own. Throws InputError, in the terms
/// that were typed, unless both are passable.
Endpoints endpointsOf(const SearchArguments& arguments, const MapReading& reading);

} // namespace astarscope::app
