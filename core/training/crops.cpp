#include "core/training/crops.h"

#include <algorithm>

namespace astarscope {

Point drawFreeCell(const OccupancyMap& map, Random& random)
{
    // Walking on from the last try serves a map that is nearly all wall.
    constexpr int tries = 64;
    std::int32_t cell = random.between(0, map.size.cells() - 1);
    for (int misses = 0; !isPassable(map.cells[cell]); ++misses)
        cell = misses < tries ? random.between(0, map.size.cells() - 1) : (cell + 1) % map.size.cells();
    return map.size.pointAt(cell);
}

Task drawCrop(const Example& example, Moves moves, Random& random)
{
    constexpr int side = 96;
    const OccupancyMap& whole = example.grid();
    const GridSize size{std::min(side, whole.size.width), std::min(side, whole.size.height)};
    const Point centre = drawFreeCell(whole, random);
    const Point corner{std::clamp(centre.x - size.width / 2, 0, whole.size.width - size.width),
                       std::clamp(centre.y - size.height / 2, 0, whole.size.height - size.height)};
    const bool flipsColumns = random.chance(0.5);
    const bool flipsRows = random.chance(0.5);
    const bool transposes = random.chance(0.5) && size.width == size.height;

    const auto crop = std::make_shared<Example>(Example{.name = example.name, .map = {size, Cell::Free}});
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            const Point from{flipsColumns ? size.width - 1 - x : x, flipsRows ? size.height - 1 - y : y};
            crop->map[transposes ? Point{y, x} : Point{x, y}] = whole[{corner.x + from.x, corner.y + from.y}];
        }
    }
    crop->goal = drawFreeCell(crop->map, random);
    Task task = drawTrainingTask(*crop, moves, random);
    task.ownExample = crop;
    task.seed = random.between(0, 1 << 30);
    return task;
}

} // namespace astarscope
