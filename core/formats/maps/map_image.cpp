#include "core/formats/maps/map_image.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/ros_thresholds.h"

#include <algorithm>
#include <numeric>

namespace astarscope {
namespace {

struct GreyRule {
    std::function<Cell(int grey)> cellOf;
    std::string description;
    std::vector<std::string> warnings;
};

GreyRule freeAbove(int darkest, std::string description)
{
    return {[=](int grey) { return grey > darkest ? Cell::Free : Cell::Occupied; }, std::move(description)};
}

/// Compression noise swings about black and white from one pixel to the next; only a real grey fills a tile.
bool hasGreyAreas(const GreyImage& image)
{
    constexpr int side = 4;
    const auto isGrey = [white = image.white()](int grey) {
        return grey > 0.15 * white && grey < 0.85 * white;
    };
    std::vector<int> greysInTile(image.size().width / side + 1);
    std::int64_t greyTiles = 0;
    int rows = 0;
    image.forEachRow([&](std::span<const GreyImage::Pixel> row) {
        for (std::size_t x = 0; x < row.size(); ++x)
            greysInTile[x / side] += isGrey(row[x].grey) ? 1 : 0;
        if (++rows % side == 0) {
            greyTiles += std::count(greysInTile.begin(), greysInTile.end(), side * side);
            std::fill(greysInTile.begin(), greysInTile.end(), 0);
        }
    });
    return static_cast<double>(greyTiles * side * side) > 0.01 * image.size().cells();
}

GreyRule denoising(const std::vector<std::int64_t>& histogram, int white)
{
    GreyRule rule = freeAbove(white / 2, "black and white with compression noise: the brighter half is free");
    const std::int64_t doubtful = std::accumulate(histogram.begin() + white * 2 / 5,
                                                  histogram.begin() + white * 3 / 5, std::int64_t{0});
    if (doubtful > 0)
        rule.warnings.push_back(concat("its compression leaves ", counted(doubtful, "pixel"),
                                       " near the middle grey, so check its thin walls and narrow doors"));
    return rule;
}

GreyRule chooseRule(const GreyImage& image, std::optional<double> threshold)
{
    const int white = image.white();
    if (threshold)
        return {[=](int grey) { return cellByThreshold(static_cast<double>(grey) / white, *threshold); },
                describeThreshold(*threshold)};

    const std::vector<std::int64_t> histogram = image.histogram();
    std::vector<int> greys;
    for (int grey = 0; grey <= white; ++grey) {
        if (histogram[grey] > 0)
            greys.push_back(grey);
    }
    // Two values that compression has made from one, such as 254 and 255, are not a mask.
    if (greys.size() == 2 && (!image.isLossy() || greys[0] < white / 2))
        return freeAbove(greys[0], concat("two values: ", greys[1], " is free and ", greys[0], " is a wall"));
    if (greys == std::vector{1})
        return freeAbove(0, "one value: a mask that is 1 everywhere is free");
    if (image.isLossy() && !hasGreyAreas(image))
        return denoising(histogram, white);

    constexpr RosThresholds ros;
    return {[=](int grey) { return ros.trinary(1 - static_cast<float>(grey) / static_cast<float>(white)); },
            concat("ROS thresholds: a darkness of at least ", ros.occupied, " is a wall, at most ", ros.free,
                   " is free, and between is unknown")};
}

MapReading classify(const GreyImage& image, std::optional<double> threshold)
{
    const GreyRule rule = chooseRule(image, threshold);
    MapReading reading{image.toMap(rule.cellOf), image.format(),
                       concat(rule.description, image.hasTransparency() ? "; transparent is unknown" : ""),
                       rule.warnings};
    if (image.isLossy() && reading.map.count(Cell::Unknown) > 0)
        reading.warnings.emplace_back(lossyImageWarning);
    return reading;
}

} // namespace

MapReading decodeMapImage(std::string_view bytes, const MapOptions& options)
{
    checkMapOptions(options, 1);
    MapReading reading = classify(GreyImage(bytes), options.threshold);
    return adjusted(std::move(reading), options);
}

std::string encodeMapImage(const OccupancyMap& map)
{
    std::vector<std::uint8_t> greys(map.cells.size());
    std::transform(map.cells.begin(), map.cells.end(), greys.begin(), [](Cell cell) {
        return cell == Cell::Unknown ? rosUnknownGrey : isPassable(cell) ? 255 : 0;
    });
    // Beside only one other grey, the unknown one would read back as half of a mask. A third prevents that.
    const auto has = [&](int grey) { return std::find(greys.begin(), greys.end(), grey) != greys.end(); };
    if (has(rosUnknownGrey) && has(0) != has(255)) {
        for (std::size_t i = 0; i < greys.size(); ++i) {
            if (std::count(greys.begin(), greys.end(), greys[i]) > 1) {
                greys[i] += greys[i] == 0 ? 1 : -1;
                break;
            }
        }
    }
    return encodeGreyPng(map.size, greys);
}

} // namespace astarscope
