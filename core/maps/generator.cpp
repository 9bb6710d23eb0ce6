#include "core/maps/generator.h"

#include "core/base/random.h"

#include <algorithm>

namespace astarscope {
namespace {

struct Rectangle {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
};

void paint(OccupancyMap& map, const Rectangle& area, Cell cell)
{
    for (int y = std::max(area.top, 0); y < std::min(area.top + area.height, map.size.height); ++y) {
        for (int x = std::max(area.left, 0); x < std::min(area.left + area.width, map.size.width); ++x)
            map[{x, y}] = cell;
    }
}

/// Features grow with the map's shorter side, so that a kind looks alike at every size.
int featureSize(GridSize size, int perSide, int smallest)
{
    return std::max(smallest, std::min(size.width, size.height) / perSide);
}

/// Square compartments `pitch` apart, joined by a random spanning tree of doors and then by some more.
struct Compartments {
    int pitch = 0;
    int wall = 0;
    int door = 0;
    double extraDoors = 0;
};

class CompartmentBuilder {
public:
    CompartmentBuilder(GridSize size, const Compartments& plan, Random& random)
        : m_map(size, Cell::Occupied),
          m_plan(plan),
          m_random(random),
          m_grid{std::max(1, (size.width + plan.wall) / plan.pitch),
                 std::max(1, (size.height + plan.wall) / plan.pitch)}
    {
    }

    OccupancyMap build() &&
    {
        for (int index = 0; index < m_grid.cells(); ++index)
            paint(m_map, floorOf(m_grid.pointAt(index)), Cell::Free);
        openSpanningTree();
        for (int index = 0; index < m_grid.cells(); ++index) {
            const Point here = m_grid.pointAt(index);
            for (const Point next : {Point{here.x + 1, here.y}, Point{here.x, here.y + 1}}) {
                if (m_grid.contains(next) && m_random.chance(m_plan.extraDoors))
                    openDoor(here, next);
            }
        }
        return std::move(m_map);
    }

private:
    Rectangle floorOf(Point compartment) const
    {
        const auto edge = [&](int index, int count, int length) {
            return static_cast<int>(std::int64_t{index} * (length + m_plan.wall) / count);
        };
        const int left = edge(compartment.x, m_grid.width, m_map.size.width);
        const int top = edge(compartment.y, m_grid.height, m_map.size.height);
        return {left, top, edge(compartment.x + 1, m_grid.width, m_map.size.width) - m_plan.wall - left,
                edge(compartment.y + 1, m_grid.height, m_map.size.height) - m_plan.wall - top};
    }

    void openDoor(Point a, Point b)
    {
        const Rectangle floor = floorOf({std::min(a.x, b.x), std::min(a.y, b.y)});
        const bool sideBySide = a.y == b.y;
        const int side = sideBySide ? floor.height : floor.width;
        const int door = std::min(m_plan.door, side);
        const int offset = m_random.between(0, side - door);
        paint(m_map,
              sideBySide ? Rectangle{floor.left + floor.width, floor.top + offset, m_plan.wall, door}
                         : Rectangle{floor.left + offset, floor.top + floor.height, door, m_plan.wall},
              Cell::Free);
    }

    void openSpanningTree()
    {
        std::vector<bool> reached(m_grid.cells());
        std::vector<Point> trail{m_grid.pointAt(m_random.between(0, m_grid.cells() - 1))};
        while (!trail.empty()) {
            const Point here = trail.back();
            reached[m_grid.indexOf(here)] = true;
            std::array<Point, 4> choices;
            int count = 0;
            for (const Point next : {Point{here.x + 1, here.y}, Point{here.x - 1, here.y},
                                     Point{here.x, here.y + 1}, Point{here.x, here.y - 1}}) {
                if (m_grid.contains(next) && !reached[m_grid.indexOf(next)])
                    choices.at(count++) = next;
            }
            if (count == 0) {
                trail.pop_back();
            } else {
                trail.push_back(choices.at(m_random.between(0, count - 1)));
                openDoor(here, trail.back());
            }
        }
    }

    OccupancyMap m_map;
    Compartments m_plan;
    Random& m_random;
    GridSize m_grid;
};

/// Calls `draw` with random rectangles, until their areas add up to about `coverage` of the map.
template <class Draw>
OccupancyMap scatter(GridSize size, int largest, double coverage, Random& random, Draw draw)
{
    OccupancyMap map(size, Cell::Free);
    for (double covered = 0; covered < coverage * size.cells();) {
        const int width = random.between(largest / 3 + 1, largest);
        const int height = random.between(largest / 3 + 1, largest);
        draw(map, Rectangle{random.between(0, size.width - 1) - width / 2,
                            random.between(0, size.height - 1) - height / 2, width, height});
        covered += width * height;
    }
    map[{0, 0}] = Cell::Free;
    return map;
}

OccupancyMap makeBlocks(GridSize size, int largest, double coverage, Random& random)
{
    return scatter(size, largest, coverage, random,
                   [](OccupancyMap& map, const Rectangle& block) { paint(map, block, Cell::Occupied); });
}

OccupancyMap makeTraps(GridSize size, int largest, int wall, Random& random)
{
    return scatter(size, largest, 0.6, random, [&](OccupancyMap& map, const Rectangle& box) {
        const std::array sides{Rectangle{box.left, box.top, box.width, wall},
                               Rectangle{box.left, box.top + box.height - wall, box.width, wall},
                               Rectangle{box.left, box.top, wall, box.height},
                               Rectangle{box.left + box.width - wall, box.top, wall, box.height}};
        // Clearing a margin first keeps overlapping traps from sealing off regions.
        paint(map, {box.left - 2 * wall, box.top - 2 * wall, box.width + 4 * wall, box.height + 4 * wall},
              Cell::Free);
        const int mouth = random.between(0, 3);
        for (int side = 0; side < 4; ++side) {
            if (side != mouth)
                paint(map, sides.at(side), Cell::Occupied);
        }
    });
}

/// Each wall is a diagonal of its box.
OccupancyMap makeSlantedWalls(GridSize size, int largest, int wall, Random& random)
{
    return scatter(size, largest, 0.8, random, [&](OccupancyMap& map, const Rectangle& box) {
        const int across = random.between(-box.width, box.width);
        const int length = std::max(std::abs(across), box.height);
        const bool isTurned = random.chance(0.5);
        for (int along = 0; along <= length; ++along) {
            const Point offset{across * along / length, box.height * along / length};
            paint(map,
                  {box.left + (isTurned ? offset.y : offset.x), box.top + (isTurned ? offset.x : offset.y),
                   wall + 1, wall},
                  Cell::Occupied);
        }
    });
}

/// Rock wherever random heights, `pitch` apart and blended in between, pass a level. Whole numbers round
/// alike on every machine.
OccupancyMap makeCaves(GridSize size, int pitch, Random& random)
{
    const GridSize lattice{size.width / pitch + 2, size.height / pitch + 2};
    std::vector<int> heights(lattice.cells());
    std::ranges::generate(heights, [&] { return random.between(0, 100); });
    const int level = random.between(52, 68) * pitch * pitch;
    OccupancyMap map(size, Cell::Free);
    for (std::int32_t index = 0; index < size.cells(); ++index) {
        const auto [x, y] = size.pointAt(index);
        const auto alongRow = [&, x = x](int row) {
            const int left = lattice.indexOf({x / pitch, row});
            return heights[left] * (pitch - x % pitch) + heights[left + 1] * (x % pitch);
        };
        if (alongRow(y / pitch) * (pitch - y % pitch) + alongRow(y / pitch + 1) * (y % pitch) > level)
            map.cells[index] = Cell::Occupied;
    }
    return map;
}

/// Rows of shelves with aisles between them, inside an open margin.
OccupancyMap makeShelves(GridSize size, int scale, Random& random)
{
    OccupancyMap map(size, Cell::Free);
    const int aisle = random.between(1, 2 + scale / 8);
    const int depth = random.between(1, 3 + scale / 8);
    const int length = random.between(depth + 2, 12 + scale / 2);
    const Point margin{random.between(1, 1 + size.width / 8), random.between(1, 1 + size.height / 8)};
    for (int top = margin.y; top + depth < size.height - margin.y; top += depth + aisle) {
        for (int left = margin.x; left + length < size.width - margin.x; left += length + aisle)
            paint(map, {left, top, length, depth}, Cell::Occupied);
    }
    return map;
}

/// Its features have sizes in cells, whatever the map's own size is.
OccupancyMap makeVaried(GridSize size, Random& random)
{
    const int scale = random.between(4, 8) << random.between(0, 3);
    const int wall = random.between(1, 1 + scale / 8);
    switch (random.between(0, 7)) {
    case 0: {
        const int door = random.between(1, 1 + scale / 4);
        return CompartmentBuilder(size, {scale + wall, wall, door, 0.6 * random.fraction()}, random).build();
    }
    case 1:
    case 2: {
        const int pitch = scale / 2 + wall;
        return CompartmentBuilder(size, {pitch, wall, 2 * pitch, random.chance(0.5) ? 0 : 0.1}, random)
            .build();
    }
    case 3:
        return makeBlocks(size, scale / 2, 0.15 + 0.3 * random.fraction(), random);
    case 4:
        return makeTraps(size, 2 * scale, (wall + 1) / 2, random);
    case 5:
        return makeSlantedWalls(size, 2 * scale, wall, random);
    case 6:
        return makeShelves(size, scale, random);
    default:
        return makeCaves(size, scale / 2 + 1, random);
    }
}

OccupancyMap withSpecks(OccupancyMap map, Random& random)
{
    const double share = random.chance(0.2) ? 0.1 * random.fraction() : 0;
    for (Cell& cell : map.cells)
        cell = random.chance(share) ? Cell::Occupied : cell;
    map[{0, 0}] = Cell::Free;
    return map;
}

} // namespace

OccupancyMap generateMap(MapKind kind, GridSize size, std::uint64_t seed)
{
    checkedGridSize(size.width, size.height);
    Random random(seed);
    const int wall = featureSize(size, 100, 1);
    switch (kind) {
    case MapKind::Rooms: {
        const int pitch = featureSize(size, 6, 8);
        return CompartmentBuilder(size, {pitch, wall, std::max(2, pitch / 5), 0.2}, random).build();
    }
    case MapKind::Maze: {
        const int pitch = featureSize(size, 16, 4);
        return CompartmentBuilder(size, {pitch, wall, 2 * pitch, 0}, random).build();
    }
    case MapKind::Blocks:
        return makeBlocks(size, featureSize(size, 7, 4), 0.3, random);
    case MapKind::Varied:
        return withSpecks(makeVaried(size, random), random);
    case MapKind::Traps:
        break;
    }
    return makeTraps(size, featureSize(size, 3, 8), featureSize(size, 64, 1), random);
}

} // namespace astarscope
