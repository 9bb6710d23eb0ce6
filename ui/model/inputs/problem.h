#pragma once

#include "core/maps/demonstration.h"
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
    /// The cells of a path to imitate, or null.
    std::shared_ptr<const std::vector<std::int32_t>> demonstration;
    std::shared_ptr<const std::vector<float>> heuristic; ///< From a file, or null.

    /// None once an end has been moved off them.
    std::vector<std::int32_t> demonstratedCells() const
    {
        if (!demonstration || flawOfDemonstration(*demonstration, map->size, endpoints, Moves::Moore))
            return {};
        return *demonstration;
    }

    friend bool operator==(const Problem&, const Problem&) = default;
};

struct NamedModel {
    std::string name;
    Model model;
};

} // namespace astarscope::ui
