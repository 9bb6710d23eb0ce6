#pragma once

#include "core/formats/arrays/npy.h"
#include "core/formats/maps/value_rule.h"

namespace astarscope {

/// An array of numbers that holds one map, or many of one size. One rule reads them all.
class MapStack {
public:
    /// The size of each map, or nothing if this is no shape of maps. Throws InputError past the limit.
    static std::optional<GridSize> mapSizeIn(const Shape& shape);

    /// Likewise, but throws InputError for a shape that holds no maps.
    static GridSize checkedMapSizeIn(const Shape& shape);

    /// `origin` tells where the array came from: its format, warnings and arrays go into every reading.
    MapStack(NpyArray array, MapReading origin);

    std::int64_t count() const { return m_array.size() / m_size.cells(); }

    /// Whether neither the options nor the values themselves tell what these mean.
    bool isInDoubt(const MapOptions& options) const;

    MapReading read(const MapOptions& options) const;

private:
    NpyArray m_array;
    GridSize m_size;
    MapReading m_origin;
    ValueSurvey m_survey;
};

} // namespace astarscope
