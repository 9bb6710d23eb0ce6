#include "core/formats/maps/map_stack.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/maps/map_options.h"
#include "core/settings/setting.h"

#include <algorithm>
#include <cmath>

namespace astarscope {
namespace {

/// An array does not say which value is white.
double whiteOf(Values values, double largest)
{
    for (const double usual : {1, 255, 65535}) {
        if (largest <= usual && (usual == 1 || values == Values::Grey))
            return usual;
    }
    return largest;
}

} // namespace

std::optional<GridSize> MapStack::mapSizeIn(const Shape& shape)
{
    Shape lengths = shape;
    if (lengths.size() > 2 && lengths.back() == 1) // One channel, after the columns.
        lengths.pop_back();
    if (lengths.size() < 2 || std::ranges::count(lengths, 0) > 0 ||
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
    for (std::int64_t position = 0; position < m_array.size(); ++position)
        m_survey.add(m_array.stored(position));
    m_origin.count = count();
    if (count() > 4 && (m_size.width == 3 || m_size.width == 4) && m_size.height > 4)
        m_origin.warnings.push_back(
            concat("its shape, ", toText(m_array.shape()),
                   ", is read as a stack; if it is a colour picture, save one channel"));
}

bool MapStack::isInDoubt(const MapOptions& options) const
{
    const ValuesGuess guess = guessValues(m_survey);
    const bool isSettled =
        guess.isCertain || options.values || (options.threshold && guess.values == Values::Mask);
    return !isSettled;
}

MapReading MapStack::read(const MapOptions& options) const
{
    checkMapOptions(options, count());
    const Values values = options.values.value_or(guessValues(m_survey).values);
    const ValueRule rule = ruleFor(values, m_survey, whiteOf(values, m_survey.largest), options.threshold);
    const Cell infinite = options.invert ? Cell::Free : Cell::Occupied; // So that it ends as a wall.

    MapReading reading = m_origin;
    reading.map = OccupancyMap(m_size, Cell::Unknown);
    const std::int64_t first = options.index * m_size.cells();
    for (std::int32_t cell = 0; cell < m_size.cells(); ++cell) {
        if (const double value = m_array[first + cell]; !std::isnan(value))
            reading.map.cells[cell] = std::isinf(value) ? infinite : rule.cellOf(value);
    }
    addGradedCosts(reading.map, options, [&](std::int32_t cell) { return m_array[first + cell]; });
    reading.values = values;
    reading.rule = concat(rule.description, m_survey.hasInfinity ? "; infinity is always a wall" : "",
                          m_survey.hasNan ? "; NaN is unknown" : "");
    if (isInDoubt(options))
        reading.warnings.push_back(describeDoubt(m_survey, values));
    if (values == Values::Weights && !options.values && m_survey.distinct.size() > 1)
        reading.warnings.emplace_back(
            concat("it was read with ", optionName("values", "weights"),
                   ", which tells only walls from free cells; a search takes the weights themselves from ",
                   optionName("cost")));
    if (count() > 1)
        reading.format += concat(", map ", options.index, " of 0 to ", count() - 1);
    return adjusted(std::move(reading), options);
}

} // namespace astarscope
