#include "core/search/footprint.h"

#include "core/search/shared/map_replay.h"

#include <algorithm>
#include <bit>

namespace astarscope {

Footprint footprintOf(GridSize size, std::int64_t maps, const SearchOptions& options)
{
    const auto bytesOf = [maps](std::int64_t count, std::size_t each) {
        return maps * count * static_cast<std::int64_t>(each);
    };
    const std::int32_t steps = Rules(size, options).mostSteps();
    const bool isDense = options.engine == Engine::Dense;
    return {
        .fixed = {bytesOf(1, sizeof(MapState)), bytesOf(steps, sizeof(std::int32_t)),
                  bytesOf(steps, sizeof(std::uint8_t)), bytesOf(borderedCells(size), sizeof(double)),
                  bytesOf(size.cells(), isDense ? sizeof(Key) : sizeof(std::uint32_t)),
                  bytesOf(isDense ? 0 : initialHeapCapacity(size), sizeof(OpenEntry))},
        .perStep = isDense && options.saveForBackward ? bytesOf(size.cells(), sizeof(float)) : 0,
    };
}

std::vector<std::int64_t> laterBuffersOf(GridSize size, std::int32_t openCells, const SearchOptions& options)
{
    std::vector<std::int64_t> buffers;
    const auto add = [&](std::int64_t count, std::size_t each) {
        buffers.push_back(count * static_cast<std::int64_t>(each));
    };
    for (std::int64_t capacity = initialHeapCapacity(size); capacity < openCells + directionCount;
         capacity *= 2)
        add(2 * capacity, sizeof(OpenEntry));
    if (options.saveForBackward) {
        add(openCells, sizeof(Account));
        add(openCells, sizeof(Level));
        add(std::int64_t{1} << bucketBitsFor(openCells), sizeof(std::int32_t));
    }
    return buffers;
}

int bucketBitsFor(std::int32_t levels)
{
    return static_cast<int>(std::bit_width(static_cast<unsigned>(levels))) + 2;
}

std::int32_t initialHeapCapacity(GridSize size)
{
    return 4 * directionCount + std::min(8 * (size.width + size.height), size.cells() / 4);
}

} // namespace astarscope
