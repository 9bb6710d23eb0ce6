#include "core/maps/resize.h"

#include <algorithm>

namespace astarscope {
namespace {

struct Range {
    std::int32_t begin;
    std::int32_t end;
};

/// The old cells along one axis that a new cell stands for. Every old cell is in a range, and none is empty.
Range coveredBy(std::int64_t index, std::int64_t oldLength, std::int64_t newLength)
{
    if (newLength > oldLength) {
        const auto underCentre = static_cast<std::int32_t>((2 * index + 1) * oldLength / (2 * newLength));
        return {underCentre, underCentre + 1};
    }
    return {static_cast<std::int32_t>(index * oldLength / newLength),
            static_cast<std::int32_t>((index + 1) * oldLength / newLength)};
}

Cell lessPassable(Cell a, Cell b)
{
    for (const Cell kind : {Cell::Occupied, Cell::Unknown, Cell::Graded}) {
        if (a == kind || b == kind)
            return kind;
    }
    return Cell::Free;
}

} // namespace

OccupancyMap resized(const OccupancyMap& map, GridSize size)
{
    OccupancyMap result(checkedGridSize(size.width, size.height), Cell::Free);
    result.costs.resize(map.costs.empty() ? 0 : size.cells());
    for (std::int32_t y = 0; y < size.height; ++y) {
        const Range rows = coveredBy(y, map.size.height, size.height);
        for (std::int32_t x = 0; x < size.width; ++x) {
            const Range columns = coveredBy(x, map.size.width, size.width);
            Cell& cell = result[{x, y}];
            for (std::int32_t row = rows.begin; row < rows.end; ++row) {
                for (std::int32_t column = columns.begin; column < columns.end; ++column) {
                    cell = lessPassable(cell, map[{column, row}]);
                    if (!map.costs.empty()) {
                        float& cost = result.costs[size.indexOf({x, y})];
                        cost = std::max(cost, map.costs[map.size.indexOf({column, row})]);
                    }
                }
            }
        }
    }
    return result;
}

} // namespace astarscope
