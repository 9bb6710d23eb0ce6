#include "ui/model/inputs/map_document.h"

#include "core/formats/arrays/cell_values.h"
#include "core/formats/images/picture_file.h"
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
    if (std::ranges::none_of(map.cells, isPassable))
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
    using Cells = std::map<std::int32_t, std::pair<Cell, float>>; ///< With their costs.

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
            for (auto& [index, cell] : m_cells) {
                std::swap(map->cells[index], cell.first);
                if (cell.second != 1)
                    map->costs.resize(map->cells.size(), 1);
                if (!map->costs.empty())
                    std::swap(map->costs[index], cell.second);
            }
            if (!map->picture && std::ranges::all_of(map->costs, [](float cost) { return cost == 1; }))
                map->costs.clear();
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

template <class Part>
class MapDocument::Replacement : public QUndoCommand {
public:
    Replacement(MapDocument& document, const QString& text, Part Problem::*member, Part part)
        : QUndoCommand(text), m_document(document), m_member(member), m_part(std::move(part))
    {
    }

    void undo() override { redo(); }

    void redo() override
    {
        std::swap(m_document.m_problem.*m_member, m_part);
        emit m_document.edited();
    }

private:
    MapDocument& m_document;
    Part Problem::*m_member;
    Part m_part;
};

void MapDocument::open(const QString& path, std::function<void()> prepare, std::optional<int> tile)
{
    read(
        path, {}, std::nullopt, prepare ? std::move(prepare) : [] {}, tile);
}

void MapDocument::openCosts(const QString& path)
{
    m_tasks.replace([this, path, old = m_problem.map](const TaskLink& link) {
        link.post([this, costs = readCostMap(toPath(path), *old)] {
            const auto map = std::make_shared<OccupancyMap>(*m_problem.map);
            map->costs = costs;
            m_savedCosts = map;
            m_edits.push(new Replacement<decltype(Problem::map)>(*this, "Open Costs", &Problem::map, map));
        });
    });
}

void MapDocument::openHeuristic(const QString& path)
{
    m_tasks.replace([this, path, map = m_problem.map](const TaskLink& link) {
        link.post([this, values = std::make_shared<const std::vector<float>>(
                             readHeuristicMap(toPath(path), *map))] {
            m_edits.push(new Replacement(*this, "Open a Heuristic", &Problem::heuristic, values));
        });
    });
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
                       std::function<void()> prepare, std::optional<int> tile)
{
    const GridSize oldSize = m_problem.map ? m_problem.map->size : GridSize{};
    m_tasks.replace([=, this, prepare = std::move(prepare)](const TaskLink& link) {
        MapOptions used = options;
        MapReading reading = readAnyMap(path, used);
        if (tile && !reading.map.picture && showsPicture(toPath(path))) {
            used.tile = tile;
            reading = readAnyMap(path, used);
        }
        const auto map = std::make_shared<const OccupancyMap>(std::exchange(reading.map, {}));
        const std::optional<Endpoints> ends =
            endsOn(*map, keptEnds && map->size == oldSize ? keptEnds : reading.ends);
        const auto demonstration = std::make_shared<const std::vector<std::int32_t>>(reading.demonstration);
        link.post([=, this] {
            m_path = path;
            m_options = used;
            m_reading = reading;
            setProblem({toPath(path).filename().string(), map, ends.value_or(Endpoints{}), demonstration},
                       ends.has_value());
            if (prepare)
                prepare();
            emit opened(!prepare);
        });
    });
}

void MapDocument::setProblem(Problem problem, bool hasEnds)
{
    m_problem = std::move(problem);
    m_savedWalls = m_savedCosts = m_problem.map;
    m_hasEnds = hasEnds;
    m_edits.clear();
}

void MapDocument::setEndpoints(const Endpoints& endpoints)
{
    if (!m_hasEnds || endpoints == m_problem.endpoints)
        return;
    checkEndpoints(*m_problem.map, endpoints, SwapHint::No);
    const bool movesStart = endpoints.start != m_problem.endpoints.start;
    m_edits.push(new Edit(*this, movesStart ? "Move the Start" : "Move the Goal", endpoints, {}));
}

void MapDocument::paint(Point from, Point to, int brush, Cell kind, float cost)
{
    if (!m_hasEnds)
        return;
    const OccupancyMap& map = *m_problem.map;
    Edit::Cells cells;
    forEachBrushedCell(map.size, from, to, brush, [&](Point cell) {
        const std::int32_t index = map.size.indexOf(cell);
        const float oldCost = map.costs.empty() ? 1 : map.costs[index];
        // The ground under a wall keeps its cost, and so does that of a picture under the eraser.
        const bool keepsCost = kind == Cell::Occupied || (map.picture && cost == 1);
        const std::pair painted{kind, keepsCost ? oldCost : cost};
        const bool isEnd = cell == m_problem.endpoints.start || cell == m_problem.endpoints.goal;
        if (painted != std::pair(map[cell], oldCost) && (kind != Cell::Occupied || !isEnd))
            cells.emplace(index, painted);
    });
    const QString text = kind == Cell::Occupied ? "Paint Walls" : cost != 1 ? "Paint Costs" : "Erase Walls";
    if (!cells.empty())
        m_edits.push(new Edit(*this, text, m_problem.endpoints, std::move(cells)));
}

QString MapDocument::workAtRisk() const
{
    std::vector<std::string> parts;
    if (hasUnsavedCells())
        parts.emplace_back("walls");
    if (hasUnsavedCosts())
        parts.emplace_back("costs");
    return parts.empty() ? QString()
                         : textOf("The changes to the ", joined(parts, " and "), " of ", m_problem.name,
                                  " have not been saved.");
}

bool MapDocument::hasUnsavedCells() const
{
    return m_problem.map != m_savedWalls && m_problem.map->cells != m_savedWalls->cells;
}

bool MapDocument::hasUnsavedCosts() const
{
    return m_problem.map != m_savedCosts && !m_problem.map->costs.empty() &&
           m_problem.map->costs != m_savedCosts->costs;
}

} // namespace astarscope::ui
