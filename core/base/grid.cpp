#include "core/base/grid.h"

#include "core/base/errors.h"
#include "core/base/text.h"

namespace astarscope {

GridSize checkedGridSize(std::int64_t width, std::int64_t height)
{
    if (width < 1 || height < 1)
        throw InputError(concat("a map of ", width, "x", height, " has no cells"));
    if (width > maxMapCells / height)
        throw InputError(concat("a map of ", width, "x", height, " is past the limit of ",
                                groupDigits(maxMapCells), " cells"));
    return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
}

} // namespace astarscope
