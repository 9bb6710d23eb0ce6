#include "core/records/search_replay.h"

#include "core/base/text.h"
#include "core/maps/demonstration.h"
#include "core/maps/endpoints.h"
#include "core/search/shared/rules.h"
#include "core/search/validation.h"

#include <algorithm>

namespace astarscope {
namespace {

void checkCoarseNodes(const SearchStart& search)
{
    bool areSound =
        search.coarseCells.size() == search.coarseParents.size() && search.guideWeight.value_or(1) > 0;
    for (std::int32_t node = 0; areSound && node < std::ssize(search.coarseCells); ++node)
        areSound = search.coarseCells[node] >= 0 && search.coarseCells[node] < search.map.size.cells() &&
                   search.coarseParents[node] >= -1 && search.coarseParents[node] < node;
    if (!areSound)
        throw InputError("the search's coarse nodes do not make a tree on its map");
}

} // namespace

SearchReplay::SearchReplay(SearchStart start)
    : m_start(std::move(start)), m_openedAt(m_start.map.cells.size(), never), m_selectedAt(m_openedAt)
{
    checkOptions(m_start.options);
    checkEndpoints(m_start.map, m_start.endpoints);
    if (!m_start.cost.empty() && m_start.cost.size() != m_start.map.cells.size())
        throw InputError("the search does not have one cost for each cell");
    if (!m_start.heuristic.empty() && m_start.heuristic.size() != m_start.map.cells.size())
        throw InputError("the search's heuristic does not have one value for each cell");
    checkCoarseNodes(m_start);
    m_start.map.check();
    checkCells(m_start.demonstration, m_start.map.size);
    m_openedAt[m_start.map.size.indexOf(m_start.endpoints.start)] = 0;
}

void SearchReplay::append(const SearchSteps& steps)
{
    if (steps.first != m_trace.steps())
        throw InputError(
            concat("these steps follow step ", steps.first, ", but the last was step ", m_trace.steps()));
    if (steps.trace.order.size() != steps.trace.relaxed.size())
        throw InputError(R"("order" and "relaxed" differ in length)");

    const GridSize size = m_start.map.size;
    for (std::int32_t i = 0; i < steps.trace.steps(); ++i) {
        const std::int32_t step = steps.first + i + 1;
        const std::int32_t cell = steps.trace.order[i];
        if (cell < 0 || cell >= size.cells() || m_openedAt[cell] == never || m_selectedAt[cell] != never)
            throw InputError(concat("step ", step, " selects cell ", cell, ", which is not open"));
        const Point point = size.pointAt(cell);
        for (unsigned rest = steps.trace.relaxed[i]; rest != 0; rest &= rest - 1) {
            const Point neighbour = neighbourOf(point, firstDirection(rest));
            if (!size.contains(neighbour))
                throw InputError(concat("step ", step, " opens a cell off the map"));
            m_openedAt[size.indexOf(neighbour)] = std::min(m_openedAt[size.indexOf(neighbour)], step);
        }
        m_selectedAt[cell] = step;
    }
    m_trace.append(steps.trace);
}

void SearchReplay::setGradient(std::vector<float> byCost)
{
    if (byCost.size() != m_start.map.cells.size())
        throw InputError("the gradient does not have one value for each cell");
    m_gradient = std::move(byCost);
}

std::optional<Point> SearchReplay::parentAt(Point cell, std::int32_t step) const
{
    const GridSize size = m_start.map.size;
    std::optional<Point> parent;
    std::int32_t latest = 0;
    for (int direction = 0; direction < directionCount; ++direction) {
        const Point neighbour = neighbourOf(cell, direction);
        const std::int32_t selected =
            size.contains(neighbour) ? m_selectedAt[size.indexOf(neighbour)] : never;
        const int back = directionCount - 1 - direction;
        if (selected > latest && selected <= std::min(step, steps()) &&
            selected < m_selectedAt[size.indexOf(cell)] && (m_trace.relaxed[selected - 1] >> back & 1) != 0) {
            latest = selected;
            parent = neighbour;
        }
    }
    return parent;
}

std::vector<Point> SearchReplay::pathTo(Point cell, std::int32_t step) const
{
    std::vector<Point> path{cell};
    while (const std::optional<Point> parent = parentAt(path.back(), step))
        path.push_back(*parent);
    std::reverse(path.begin(), path.end());
    return path;
}

std::vector<Point> SearchReplay::pathAt(std::int32_t step) const
{
    step = std::min(step, steps());
    return step < 1 ? std::vector<Point>() : pathTo(m_start.map.size.pointAt(m_trace.order[step - 1]), step);
}

} // namespace astarscope
