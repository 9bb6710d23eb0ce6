#pragma once

#include "core/maps/demonstration.h"
#include "core/planners/scores/score.h"

namespace astarscope::scores {

/// How far a path on a picture is from the demonstrated one.
inline constexpr Score chamfer{
    .key = "chamfer",
    .column = {.heading = "Chamfer", .shown = Score::Shown::OnPictures, .decimals = 2, .isCompared = true},
    .ofPath = [](std::span<const Point> path, const Task& task) {
        const OccupancyMap& map = task.example->grid();
        return map.picture && !task.example->demonstration.empty()
                   ? chamferDistance(cellsOf(path, map.size), wholeTargetOf(task), map.size)
                   : notApplicable;
    }};

} // namespace astarscope::scores
