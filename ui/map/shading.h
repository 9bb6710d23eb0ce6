#pragma once

#include "core/records/search_values.h"
#include "ui/map/colour_scale.h"
#include "ui/map/layers.h"

#include <QString>
#include <stop_token>

namespace astarscope::ui {

class Inspector;

/// A field at one step, ready to draw.
struct Shading {
    QString title;
    ColourScale scale;
    std::function<float(std::int32_t cell)> valueAt; ///< NaN where there is none. Empty if no cell has one.
    bool isOnFrontier = false;                       ///< A thin line, which sampling would miss.
};

/// A search's heuristic, and by how much it exceeds the shortest length to the goal. A guide's error is that
/// of its estimate, before the weight. Both are NaN where there is none.
struct HeuristicFields {
    /// It takes as long as a search of the whole map.
    explicit HeuristicFields(const SearchReplay& search, const std::stop_token& stop = {});

    std::vector<float> values;
    std::vector<float> errors;
    ColourScale scale;
    ColourScale errorScale;
};

/// Shades one search, and keeps what takes time to work out. The search must outlive it and its shadings.
class SearchShader {
public:
    explicit SearchShader(const SearchReplay& search) : m_search(search) {}

    std::optional<Shading> shade(Field field, std::int32_t step);

    /// Whether shade() would first have to work those out, and a way to spare it that.
    bool lacksHeuristicFor(Field field) const
    {
        return (field == Field::Heuristic || field == Field::Error) && !m_heuristic;
    }
    void setHeuristic(std::shared_ptr<const HeuristicFields> fields) { m_heuristic = std::move(fields); }

private:
    const SearchValues& values();
    Shading shadeSoftmax(std::int32_t step);

    const SearchReplay& m_search;
    std::optional<SearchValues> m_values;
    std::shared_ptr<const HeuristicFields> m_heuristic;
    std::optional<ColourScale> m_costScale;
    std::optional<ColourScale> m_gradientScale;
};

/// What the inspector found, stretched over its map. Nothing if that is not of this size.
std::optional<Shading> shadeFinding(const Inspector& inspector, GridSize mapSize);

/// "Expansion order"
QString titleOf(Field field);

} // namespace astarscope::ui
