#pragma once

#include "ui/plot/chart.h"

namespace astarscope::ui {

/// From values to what is worth drawing within the frame: a line, an area or marks. `points` are in pixels.
/// What is still stepped afterwards is too jagged to be stroked quickly.
std::vector<Curve> shapeForFrame(Curve curve, const QRectF& frame);

} // namespace astarscope::ui
