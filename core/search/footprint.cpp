#include "core/search/footprint.h"

#include "core/search/shared/batch.h"

#include <algorithm>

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

std::int32_t initialHeapCapacity(GridSize size)
{
    return 4 * directionCount + std::min(8 * (size.width + size.height), size.cells() / 4);
}

} // namespace astarscope
