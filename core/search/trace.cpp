#include "core/search/trace.h"

#include "core/search/shared/rules.h"

#include <algorithm>

namespace astarscope {

void Trace::append(const Trace& more)
{
    order.insert(order.end(), more.order.begin(), more.order.end());
    relaxed.insert(relaxed.end(), more.relaxed.begin(), more.relaxed.end());
}

std::vector<Point> Trace::pathAtStep(std::int32_t step, GridSize size) const
{
    if (step == 0)
        return {};
    // A cell's parent is the last step that relaxed it, so one pass backwards meets every ancestor in turn.
    std::int32_t cell = order.at(step - 1);
    std::vector<Point> path{size.pointAt(cell)};
    for (std::int32_t earlier = step - 2; earlier >= 0; --earlier) {
        if (adopts(order[earlier], relaxed[earlier], cell, size.width)) {
            cell = order[earlier];
            path.push_back(size.pointAt(cell));
        }
    }
    std::reverse(path.begin(), path.end());
    return path;
}

double pathLength(std::span<const Point> path)
{
    double straight = 0;
    double diagonal = 0;
    for (std::size_t i = 1; i < path.size(); ++i)
        ++(path[i].x != path[i - 1].x && path[i].y != path[i - 1].y ? diagonal : straight);
    return straight + diagonal * diagonalLength;
}

} // namespace astarscope
