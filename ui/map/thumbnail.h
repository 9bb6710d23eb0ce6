#pragma once

#include "core/maps/occupancy_map.h"

#include <QImage>

namespace astarscope::ui {

/// Every thumbnail has the same size, so that the names beside them line up.
constexpr QSize thumbnailSize{64, 40};

/// In the light theme's colours. Any thread may draw one.
QImage thumbnailOf(const OccupancyMap& map);

} // namespace astarscope::ui
