#pragma once

#include "core/records/search_replay.h"

// The numbers behind a recorded search, worked out again from its steps. docs/reference/method.md defines
// them.
namespace astarscope {

struct CellValues {
    double cost = 1;
    double h = 0;
    std::optional<double> g; ///< Unset until the cell is opened, as is `f`.
    std::optional<double> f;
    std::optional<Point> parent;
};

/// As they stood after `step`, to the last bit. It takes time in proportion to the path to the cell.
CellValues valuesAt(const SearchReplay& search, Point cell, std::int32_t step);

/// The search's own, or else the usual one.
double heuristicAt(const SearchStart& search, Point cell);

struct CellChance {
    std::int32_t cell = 0;
    float chance = 0;
};

/// For many cells at once, in single precision. The search must outlive it, and may grow.
class SearchValues {
public:
    explicit SearchValues(const SearchReplay& search);

    /// Takes in the steps that the search has gained.
    void catchUp();

    // After a step by which the cell was opened.
    float g(std::int32_t cell, std::int32_t step) const;
    float f(std::int32_t cell, std::int32_t step) const;

    // Over the cells that were selected.
    float highestG() const { return m_highestG; }
    float lowestF() const { return m_lowestF; }
    float highestF() const { return m_highestF; }

    /// The softmax by which a step, counted from 1, is taken to have chosen among the open cells. By index.
    std::vector<CellChance> softmaxOf(std::int32_t step) const;

private:
    const SearchReplay& m_search;
    std::vector<float> m_latestG;
    std::int32_t m_steps = 0;
    float m_highestG = 0;
    float m_lowestF = std::numeric_limits<float>::max();
    float m_highestF = 0;
};

} // namespace astarscope
