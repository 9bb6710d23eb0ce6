#include "core/formats/maps/map_options.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/maps/resize.h"
#include "core/maps/split.h"
#include "core/settings/setting.h"

#include <algorithm>

namespace astarscope {

void checkMapOptions(const MapOptions& options, std::int64_t count)
{
    if (options.threshold && !(*options.threshold >= 0 && *options.threshold <= 1))
        throw InputError(concat("the threshold is a brightness from 0 to 1, not ", *options.threshold));
    if (options.resize)
        checkedGridSize(options.resize->width, options.resize->height);
    if (options.gradedCost && !(*options.gradedCost >= 0 && *options.gradedCost <= 1e6))
        throw InputError(concat("the graded cost is from 0 to 1,000,000, not ", *options.gradedCost));
    if (options.tile &&
        (options.invert || options.threshold || options.resize || options.values || options.gradedCost))
        throw InputError(concat("a picture is taken as it is, and so without ", optionName("values"), ", ",
                                optionName("threshold"), ", ", optionName("invert"), ", ",
                                optionName("resize"), " and ", optionName("graded-cost")));
    if (options.index < 0 || options.index >= count)
        throw InputError(concat("there is no map ", options.index, ": it holds ", counted(count, "map"),
                                ", numbered from 0"));
}

std::string describeThreshold(double threshold)
{
    return concat("a threshold: a brightness of at least ", threshold, " is free, and the rest is wall");
}

std::string lossyImageWarning()
{
    return concat("a JPEG's noise can make unknown cells that close doors; ", optionName("threshold", "0.5"),
                  " makes every cell free or a wall");
}

void addGradedCosts(OccupancyMap& map, const MapOptions& options,
                    const std::function<double(std::int32_t cell)>& occupancyAt)
{
    if (!options.gradedCost || map.count(Cell::Graded) == 0)
        return;
    map.costs.assign(map.cells.size(), 1);
    for (std::int32_t cell = 0; cell < map.size.cells(); ++cell) {
        if (map.cells[cell] == Cell::Graded)
            map.costs[cell] = static_cast<float>(1 + *options.gradedCost * occupancyAt(cell) / 100);
    }
}

MapReading adjusted(MapReading reading, const MapOptions& options)
{
    OccupancyMap& map = reading.map;
    if (options.values && !reading.values)
        reading.warnings.emplace_back(
            concat(optionName("values"), " has no effect on a map whose format says what its cells mean"));
    if (!map.costs.empty())
        reading.rule += concat("; a graded cell costs 1 + ", *options.gradedCost, " times its occupancy");
    else if (options.gradedCost)
        reading.warnings.emplace_back(
            concat(optionName("graded-cost"), " has no effect on a map without graded cells"));
    else if (map.count(Cell::Graded) > 0)
        reading.warnings.emplace_back(concat("its graded cells cost no more than free ones; in a search, ",
                                             optionName("graded-cost"),
                                             " makes them dearer by their occupancy"));
    if (options.invert || options.unknownIsFree || options.resize)
        reading.fingerprint = fingerprintOf(map);
    if (options.invert) {
        for (Cell& cell : map.cells)
            cell = cell == Cell::Free ? Cell::Occupied : cell == Cell::Occupied ? Cell::Free : cell;
        reading.rule += "; then free cells and walls were swapped";
    }
    if (options.unknownIsFree) {
        reading.rule += concat("; ", counted(map.count(Cell::Unknown), "unknown cell"), " taken as free");
        std::ranges::replace(map.cells, Cell::Unknown, Cell::Free);
    }
    if (options.resize && *options.resize != map.size) {
        reading.rule += concat("; resized from ", map.size, ", keeping every wall");
        map = resized(map, *options.resize);
        if (reading.frame)
            reading.frame = reading.frame->resized(map.size);
    }
    return reading;
}

} // namespace astarscope
