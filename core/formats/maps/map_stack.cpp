#include "core/formats/maps/map_stack.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/ros_thresholds.h"

#include <algorithm>
#include <cmath>

namespace astarscope {
namespace {

struct Survey {
    double lowest = 0;
    double largest = 0; ///< Of the finite values.
    bool hasNan = false;
    bool hasOnlyRosValues = true;
};

Survey survey(const NpyArray& array)
{
    Survey found;
    for (std::int64_t position = 0; position < array.size(); ++position) {
        const double value = array.stored(position);
        found.lowest = std::min(found.lowest, value);
        found.largest = std::max(found.largest, std::isinf(value) ? 0 : value);
        found.hasNan |= std::isnan(value);
        found.hasOnlyRosValues &= value == 0 || value == 100 || value == -1;
    }
    return found;
}

} // namespace

std::optional<GridSize> MapStack::mapSizeIn(const Shape& shape)
{
    Shape lengths = shape;
    if (lengths.size() > 2 && lengths.back() == 1) // One channel, after the columns.
        lengths.pop_back();
    if (lengths.size() < 2 || std::count(lengths.begin(), lengths.end(), 0) > 0 ||
        std::count_if(lengths.begin(), lengths.end() - 2, [](std::int64_t length) { return length > 1; }) > 1)
        return std::nullopt;
    return checkedGridSize(lengths.back(), lengths[lengths.size() - 2]);
}

GridSize MapStack::checkedMapSizeIn(const Shape& shape)
{
    if (const auto size = mapSizeIn(shape))
        return *size;
    throw InputError(
        concat("an array of shape ", toText(shape),
               " holds no map, which is (rows, columns), or (count, rows, columns) for a stack"));
}

MapStack::MapStack(NpyArray array, MapReading origin)
    : m_array(std::move(array)), m_size(checkedMapSizeIn(m_array.shape())), m_origin(std::move(origin))
{
    const Survey found = survey(m_array);
    m_isRosGrid = found.hasOnlyRosValues && found.lowest != found.largest;
    m_hasNan = found.hasNan;
    m_white = std::max(found.largest, 1.0);
    m_origin.count = count();

    if (!m_isRosGrid && found.lowest < 0)
        m_origin.warnings.emplace_back("it has negative values, which are free like any but 0: only a grid "
                                       "of -1, 0 and 100 is read as ROS's");
    if (count() > 4 && (m_size.width == 3 || m_size.width == 4) && m_size.height > 4)
        m_origin.warnings.push_back(
            concat("its shape, ", toText(m_array.shape()),
                   ", is read as a stack; if it is a colour picture, save one channel"));
}

MapReading MapStack::read(const MapOptions& options) const
{
    checkMapOptions(options, count());
    MapReading reading = m_origin;
    reading.map = OccupancyMap(m_size, Cell::Unknown);
    const std::int64_t first = options.index * m_size.cells();
    for (std::int32_t cell = 0; cell < m_size.cells(); ++cell)
        reading.map.cells[cell] = cellOf(m_array[first + cell], options.threshold);
    reading.rule = describeRule(options.threshold);
    if (count() > 1)
        reading.format += concat(", map ", options.index, " of 0 to ", count() - 1);
    return adjusted(std::move(reading), options);
}

Cell MapStack::cellOf(double value, std::optional<double> threshold) const
{
    if (m_isRosGrid)
        return cellOfOccupancy(value);
    if (std::isnan(value))
        return Cell::Unknown;
    if (threshold)
        return cellByThreshold(std::clamp(value / m_white, -1.0, 1.0), *threshold);
    return value != 0 ? Cell::Free : Cell::Occupied;
}

std::string MapStack::describeRule(std::optional<double> threshold) const
{
    if (m_isRosGrid)
        return "ROS occupancy values: 0 is free, 100 is a wall and -1 is unknown";
    return concat(threshold ? concat(describeThreshold(*threshold), "; the value ", m_white, " is white")
                            : "value: 0 is a wall, and any other is free",
                  m_hasNan ? "; NaN is unknown" : "");
}

} // namespace astarscope
