#include "core/maps/terrain.h"

#include "core/base/random.h"

#include <algorithm>

// All in whole numbers, which every processor rounds alike.

namespace astarscope {
namespace {

using Colour = std::array<int, Picture::channels>;

struct Ground {
    int percentile; ///< Of the heights, below which it lies.
    float cost;
    Colour colour;
    Colour detail; ///< Of its waves, tufts, trees or stones.
    int detailPercent;
};

constexpr std::array grounds{
    Ground{18, 9, {52, 106, 168}, {104, 158, 206}, 12},  // Water.
    Ground{30, 2, {214, 196, 142}, {190, 168, 116}, 20}, // Sand.
    Ground{60, 1, {128, 176, 88}, {104, 156, 72}, 25},   // Grass.
    Ground{84, 4, {56, 116, 68}, {32, 82, 52}, 40},      // Forest.
    Ground{100, 7, {134, 128, 122}, {176, 172, 166}, 30} // Rock.
};

/// Adds hills that are `span` cells across, and about as high.
void addHills(std::vector<std::int64_t>& heights, GridSize size, int span, Random& random)
{
    constexpr std::int64_t whole = 256;
    const GridSize lattice{size.width / span + 3, size.height / span + 3};
    std::vector<std::int64_t> peaks(lattice.cells());
    std::ranges::generate(peaks, [&] { return std::int64_t{random.between(0, 255)} * span; });
    const Point offset{random.between(0, span - 1), random.between(0, span - 1)};
    const auto blend = [&](std::int64_t from, std::int64_t to, int position) {
        const std::int64_t share = position % span * whole / span;
        return from + (to - from) * share * share * (3 * whole - 2 * share) / (whole * whole * whole);
    };
    for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
        const int x = size.pointAt(cell).x + offset.x;
        const int y = size.pointAt(cell).y + offset.y;
        const std::int64_t* const above = &peaks[lattice.indexOf({x / span, y / span})];
        const std::int64_t* const below = above + lattice.width;
        heights[cell] += blend(blend(above[0], above[1], x), blend(below[0], below[1], x), y);
    }
}

std::vector<const Ground*> layOutGrounds(GridSize size, Random& random)
{
    std::vector<std::int64_t> heights(size.cells());
    for (int span = std::clamp(std::max(size.width, size.height) / 5, 4, 48); span >= 2; span /= 2)
        addHills(heights, size, span, random);
    std::vector<std::int64_t> sorted = heights;
    std::ranges::sort(sorted);
    std::vector<const Ground*> cells(heights.size());
    std::ranges::transform(heights, cells.begin(), [&](std::int64_t height) {
        return &*std::ranges::find_if(grounds, [&](const Ground& ground) {
            return height <= sorted[(sorted.size() - 1) * ground.percentile / 100];
        });
    });
    return cells;
}

} // namespace

OccupancyMap paintTerrain(GridSize size, int tile, std::uint64_t seed)
{
    Picture picture{checkedGridSize(std::int64_t{size.width} * tile, std::int64_t{size.height} * tile)};
    Random random(seed);
    const std::vector<const Ground*> cells = layOutGrounds(size, random);

    // Each picture has a light of its own, and each pixel its noise, so that no colour names a ground.
    Colour light{};
    const int brightness = random.between(85, 115);
    std::ranges::generate(light, [&] { return brightness + random.between(-6, 6); });
    picture.rgb.reserve(std::size_t{Picture::channels} * picture.size.cells());
    for (std::int32_t pixel = 0; pixel < picture.size.cells(); ++pixel) {
        const auto [x, y] = picture.size.pointAt(pixel);
        const Ground& ground = *cells[size.indexOf({x / tile, y / tile})];
        const Colour& colour = random.between(0, 99) < ground.detailPercent ? ground.detail : ground.colour;
        const int noise = random.between(-10, 10);
        for (int channel = 0; channel < Picture::channels; ++channel)
            picture.rgb.push_back(std::clamp(colour.at(channel) * light.at(channel) / 100 + noise, 0, 255));
    }

    OccupancyMap map(size, std::make_shared<const Picture>(std::move(picture)));
    map.costs.resize(cells.size());
    std::ranges::transform(cells, map.costs.begin(), &Ground::cost);
    return map;
}

} // namespace astarscope
