#include "core/records/search_values.h"

#include "core/search/shared/rules.h"

#include <algorithm>

namespace astarscope {
namespace {

double costOf(const SearchStart& search, std::int32_t cell)
{
    return search.cost.empty() ? 1 : search.cost[cell];
}

double costOfMove(const SearchStart& search, Point from, Point to)
{
    const bool isLong = search.options.moves == Moves::Octile && from.x != to.x && from.y != to.y;
    return costOf(search, search.map.size.indexOf(from)) * (isLong ? diagonalLength : 1);
}

double fOf(const SearchStart& search, double g, Point cell)
{
    return Rules(search.map.size, search.options)
        .f(g, heuristicAt(search, cell), costOf(search, search.map.size.indexOf(cell)));
}

} // namespace

double heuristicAt(const SearchStart& search, Point cell)
{
    return Rules(search.map.size, search.options)
        .heuristic(cell, search.endpoints.goal, search.heuristic.empty() ? nullptr : search.heuristic.data());
}

CellValues valuesAt(const SearchReplay& search, Point cell, std::int32_t step)
{
    const SearchStart& start = search.start();
    const std::int32_t index = start.map.size.indexOf(cell);
    CellValues values{.cost = costOf(start, index), .h = heuristicAt(start, cell)};
    if (search.openedAt()[index] > std::min(step, search.steps()))
        return values;
    const std::vector<Point> path = search.pathTo(cell, step);
    values.g = 0;
    for (std::size_t move = 1; move < path.size(); ++move)
        *values.g += costOfMove(start, path[move - 1], path[move]);
    values.f = fOf(start, *values.g, cell);
    values.parent = search.parentAt(cell, step);
    return values;
}

SearchValues::SearchValues(const SearchReplay& search)
    : m_search(search), m_latestG(search.start().map.cells.size())
{
    catchUp();
}

void SearchValues::catchUp()
{
    const SearchStart& start = m_search.start();
    for (; m_steps < m_search.steps(); ++m_steps) {
        const std::int32_t index = m_search.trace().order[m_steps];
        const Point cell = start.map.size.pointAt(index);
        for (unsigned rest = m_search.trace().relaxed[m_steps]; rest != 0; rest &= rest - 1) {
            const Point child = neighbourOf(cell, firstDirection(rest));
            m_latestG[start.map.size.indexOf(child)] =
                static_cast<float>(m_latestG[index] + costOfMove(start, cell, child));
        }
        const auto selectedF = static_cast<float>(fOf(start, m_latestG[index], cell));
        m_highestG = std::max(m_highestG, m_latestG[index]);
        m_lowestF = std::min(m_lowestF, selectedF);
        m_highestF = std::max(m_highestF, selectedF);
    }
}

float SearchValues::g(std::int32_t cell, std::int32_t step) const
{
    if (m_search.selectedAt()[cell] <= step)
        return m_latestG[cell];
    // An open cell may get a better offer later, but its parent is closed and so settled.
    const GridSize size = m_search.start().map.size;
    const std::optional<Point> parent = m_search.parentAt(size.pointAt(cell), step);
    return parent ? static_cast<float>(m_latestG[size.indexOf(*parent)] +
                                       costOfMove(m_search.start(), *parent, size.pointAt(cell)))
                  : 0;
}

float SearchValues::f(std::int32_t cell, std::int32_t step) const
{
    return static_cast<float>(fOf(m_search.start(), g(cell, step), m_search.start().map.size.pointAt(cell)));
}

std::vector<CellChance> SearchValues::softmaxOf(std::int32_t step) const
{
    if (step < 1 || step > m_steps)
        return {};
    const SearchStart& start = m_search.start();
    const double temperature = Rules(start.map.size, start.options).temperature;
    const float lowest = f(m_search.trace().order[step - 1], step - 1);
    const std::span openedAt = m_search.openedAt();
    const std::span selectedAt = m_search.selectedAt();

    std::vector<CellChance> chances;
    double total = 0;
    for (std::int32_t cell = 0; cell < start.map.size.cells(); ++cell) {
        if (openedAt[cell] < step && selectedAt[cell] >= step) {
            chances.push_back(
                {cell, static_cast<float>(std::exp((lowest - f(cell, step - 1)) / temperature))});
            total += chances.back().chance;
        }
    }
    for (CellChance& open : chances)
        open.chance = static_cast<float>(open.chance / total);
    return chances;
}

} // namespace astarscope
