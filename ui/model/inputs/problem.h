#pragma once

#include "core/maps/occupancy_map.h"
#include "core/networks/model.h"
#include "core/search/search.h"

#include <memory>

namespace astarscope::ui {

/// A map with its ends. Cheap to copy, and safe to read on any thread.
struct Problem {
    std::string name;
    std::shared_ptr<const OccupancyMap> map;
    Endpoints endpoints;

    friend bool operator==(const Problem&, const Problem&) = default;
};

struct NamedModel {
    std::string name;
    Model model;
};

} // namespace astarscope::ui
