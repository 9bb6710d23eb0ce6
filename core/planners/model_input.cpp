#include "core/planners/model_input.h"

#include "core/base/errors.h"
#include "core/base/text.h"

namespace astarscope {

void checkInput(const Architecture& model, const OccupancyMap& map, const std::string& mapName)
{
    const std::string name = mapName.empty() ? "this" : mapName;
    const auto refuse = [&](const auto&... cause) {
        throw InputError(concat("the ", nameOf(model.kind), " model ", cause...));
    };
    if (!model.input())
        refuse("takes ", counted(model.inputs, "channel"), ", and neither a map nor a picture has that many");
    const std::string input = concat(" (its input is ", nameOf(*model.input()), ")");
    const bool wantsColour = model.input() >= Input::Colours;
    if (!model.takesPictures() && map.picture)
        refuse("takes occupancy maps", input, ", but ", name, " is a picture");
    if (!model.takesPictures() && !map.costs.empty())
        refuse("knows only walls, and cannot plan on ", name, ", whose cells have costs of their own");
    if (model.takesPictures() && (!map.picture || (wantsColour && map.picture->looksLikeMap())))
        refuse("takes ", wantsColour ? "colour" : "grey", " pictures", input, ", but ", name,
               " is an occupancy map");
    if (model.tile != map.tile())
        refuse("takes pictures with ", counted(model.tile, "pixel"), " across a cell, but ", name, " has ",
               map.tile(), ": it is ", map.picture->size, ", and its grid is ", map.size);
}

void checkInput(const Architecture& model, std::span<const Example> examples)
{
    for (const Example& example : examples)
        checkInput(model, example.grid(), example.name);
}

OccupancyMap blankMapFor(const Architecture& model, GridSize size)
{
    if (!model.takesPictures())
        return {size, Cell::Free};
    const GridSize pixels =
        checkedGridSize(std::int64_t{size.width} * model.tile, std::int64_t{size.height} * model.tile);
    Picture picture{pixels, std::vector<std::uint8_t>(std::size_t{Picture::channels} * pixels.cells())};
    picture.rgb.front() = 1; // Without any colour, it would be taken for a map.
    return {size, std::make_shared<const Picture>(std::move(picture))};
}

} // namespace astarscope
