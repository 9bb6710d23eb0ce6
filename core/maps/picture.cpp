#include "core/maps/picture.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <bitset>

namespace astarscope {

GridSize Picture::gridFor(int tile) const
{
    if (tile < 1 || size.width % tile != 0 || size.height % tile != 0)
        throw InputError(concat("a picture of ", size, " does not fit a grid with ", counted(tile, "pixel"),
                                " across each cell: its sides must be multiples of ", tile));
    return {size.width / tile, size.height / tile};
}

bool Picture::looksLikeMap() const
{
    std::bitset<256> greys;
    for (std::size_t red = 0; red < rgb.size(); red += channels) {
        if (rgb[red] != rgb[red + 1] || rgb[red] != rgb[red + 2])
            return false;
        greys.set(rgb[red]);
    }
    return greys.count() <= 3;
}

} // namespace astarscope
