#include "ui/model/inputs/map_document.h"

#include "core/maps/endpoints.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/bundled.h"

#include <algorithm>
#include <cmath>

namespace astarscope::ui {
namespace {

std::optional<Endpoints> endsOn(const OccupancyMap& map, const std::optional<Endpoints>& preferred)
{
    if (preferred && map.isPassableAt(preferred->start) && map.isPassableAt(preferred->goal))
        return preferred;
    if (std::none_of(map.cells.begin(), map.cells.end(), isPassable))
        return std::nullopt;
    return defaultEndpoints(map);
}

/// Calls `visit` for the cells of the map under a square brush that is drawn along a line.
void forEachBrushedCell(GridSize size, Point from, Point to, int brush,
                        const std::function<void(Point)>& visit)
{
    const auto stamp = [&](Point centre) {
        for (int index = 0; index < brush * brush; ++index) {
            const Point cell{centre.x + index % brush - brush / 2, centre.y + index / brush - brush / 2};
            if (size.contains(cell))
                visit(cell);
        }
    };
    // One axis at a time: a diagonal gap would let Moore moves through a wall.
    const int across = std::abs(to.x - from.x);
    const int down = std::abs(to.y - from.y);
    Point cell = from;
    for (std::int64_t x = 0, y = 0; stamp(cell), cell != to;) {
        if ((2 * x + 1) * down < (2 * y + 1) * across) {
            ++x;
            cell.x += to.x > from.x ? 1 : -1;
        } else {
            ++y;
            cell.y += to.y > from.y ? 1 : -1;
        }
    }
}

} // namespace

/// Holds what the document does not: the old state while it is done, and the new one while it is undone.
class MapDocument::Edit : public QUndoCommand {
public:
    using Cells = std::map<std::int32_t, Cell>;

    Edit(MapDocument& document, const QString& text, Endpoints endpoints, Cells cells)
        : QUndoCommand(text),
          m_document(document),
          m_gesture(document.m_gesture),
          m_endpoints(endpoints),
          m_cells(std::move(cells))
    {
    }

    int id() const override { return m_gesture; }
    void undo() override { redo(); }

    void redo() override
    {
        Problem& problem = m_document.m_problem;
        std::swap(problem.endpoints, m_endpoints);
        if (!m_cells.empty()) {
            const auto map = std::make_shared<OccupancyMap>(*problem.map); // Jobs may be reading the old one.
            for (auto& [index, kind] : m_cells)
                std::swap(map->cells[index], kind);
            problem.map = map;
        }
        emit m_document.edited();
    }

    bool mergeWith(const QUndoCommand* later) override
    {
        const Cells& more = static_cast<const Edit*>(later)->m_cells;
        m_cells.insert(more.begin(), more.end());
        return true;
    }

private:
    MapDocument& m_document;
    int m_gesture;
    Endpoints m_endpoints;
    Cells m_cells;
};

MapDocument::MapDocument()
{
    connect(&m_tasks, &TaskGroup::failed, this, &MapDocument::failed);
}

void MapDocument::open(const QString& path, std::function<void()> prepare)
{
    read(
        path, {}, std::nullopt, prepare ? std::move(prepare) : [] {});
}

void MapDocument::reread(const MapOptions& options)
{
    read(m_path, options, m_hasEnds ? std::optional(m_problem.endpoints) : std::nullopt, {});
}

void MapDocument::adopt(const Problem& problem)
{
    m_tasks.abandon();
    m_path.clear();
    m_options = {};
    m_reading = {.format = "from a run"};
    setProblem(problem, true);
    emit opened(false);
}

void MapDocument::read(const QString& path, const MapOptions& options, std::optional<Endpoints> keptEnds,
                       std::function<void()> prepare)
{
    const GridSize oldSize = m_problem.map ? m_problem.map->size : GridSize{};
    m_tasks.replace([=, this, prepare = std::move(prepare)](const TaskLink& link) {
        MapReading reading = readAnyMap(path, options);
        const auto map = std::make_shared<const OccupancyMap>(std::exchange(reading.map, {}));
        const std::optional<Endpoints> ends = endsOn(*map, map->size == oldSize ? keptEnds : std::nullopt);
        link.post([=, this] {
            m_path = path;
            m_options = options;
            m_reading = reading;
            setProblem({toPath(path).filename().string(), map, ends.value_or(Endpoints{})}, ends.has_value());
            if (prepare)
                prepare();
            emit opened(!prepare);
        });
    });
}

void MapDocument::setProblem(Problem problem, bool hasEnds)
{
    m_problem = std::move(problem);
    m_savedMap = m_problem.map;
    m_hasEnds = hasEnds;
    m_edits.clear();
}

void MapDocument::setEndpoints(const Endpoints& endpoints)
{
    if (!m_hasEnds || endpoints == m_problem.endpoints)
        return;
    checkEndpoints(*m_problem.map, endpoints, SwapHint::No);
    const bool movesStart = endpoints.start != m_problem.endpoints.start;
    m_edits.push(new Edit(*this, movesStart ? tr("Move the Start") : tr("Move the Goal"), endpoints, {}));
}

void MapDocument::paint(Point from, Point to, int brush, Cell kind)
{
    if (!m_hasEnds)
        return;
    const OccupancyMap& map = *m_problem.map;
    Edit::Cells cells;
    forEachBrushedCell(map.size, from, to, brush, [&](Point cell) {
        if (map[cell] != kind && cell != m_problem.endpoints.start && cell != m_problem.endpoints.goal)
            cells.emplace(map.size.indexOf(cell), kind);
    });
    if (!cells.empty())
        m_edits.push(new Edit(*this, kind == Cell::Occupied ? tr("Paint Walls") : tr("Erase Walls"),
                              m_problem.endpoints, std::move(cells)));
}

QString MapDocument::workAtRisk() const
{
    return hasUnsavedCells() ? textOf("The changes to the walls of ", m_problem.name, " have not been saved.")
                             : QString();
}

bool MapDocument::hasUnsavedCells() const
{
    return m_problem.map != m_savedMap && *m_problem.map != *m_savedMap;
}

} // namespace astarscope::ui
