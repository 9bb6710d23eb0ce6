#include "core/formats/maps/map_image.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/ros_thresholds.h"
#include "core/formats/maps/value_rule.h"
#include "core/settings/setting.h"

#include <algorithm>
#include <numeric>

namespace astarscope {
namespace {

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
            greyTiles += std::ranges::count(greysInTile, side * side);
            std::ranges::fill(greysInTile, 0);
        }
    });
    return static_cast<double>(greyTiles * side * side) > 0.01 * image.size().cells();
}

ValueRule denoising(const std::vector<std::int64_t>& histogram, int white, std::vector<std::string>& warnings)
{
    const std::int64_t doubtful = std::accumulate(histogram.begin() + white * 2 / 5,
                                                  histogram.begin() + white * 3 / 5, std::int64_t{0});
    if (doubtful > 0)
        warnings.push_back(concat("its compression leaves ", counted(doubtful, "pixel"),
                                  " near the middle grey, so check its thin walls and narrow doors"));
    return freeAbove(white / 2.0, "black and white with compression noise: the brighter half is free");
}

ValueRule chooseRule(const GreyImage& image, const MapOptions& options, std::vector<std::string>& warnings)
{
    const int white = image.white();
    const Values values = options.values.value_or(Values::Grey);
    if (options.threshold || values != Values::Grey)
        return ruleFor(values, {}, white, options.threshold);

    const std::vector<std::int64_t> histogram = image.histogram();
    ValueSurvey greys;
    for (int grey = 0; grey <= white; ++grey) {
        if (histogram[grey] > 0)
            greys.add(grey);
    }
    const bool hasManyGreys = greys.distinct.size() > 2;
    if (hasManyGreys && !options.values && image.shareInColour() > 0.25)
        warnings.emplace_back(
            concat("it is a colour picture, not an occupancy map, so its walls are only its dark pixels; ",
                   optionName("values", "grey"), " or ", optionName("threshold"),
                   " reads it so without this warning, and ", optionName("tile"), " reads it as a picture"));
    // Two values that compression has made from one, such as 254 and 255, are not a mask.
    if (image.isLossy() && (hasManyGreys || greys.lowest > white / 2.0))
        return hasGreyAreas(image) ? byRosThresholds(white) : denoising(histogram, white, warnings);
    return ruleFor(values, greys, white, {});
}

MapReading classify(std::string_view bytes, const MapOptions& options)
{
    GreyImage image(bytes);
    image.turnUpright();
    MapReading reading{.format = image.format(), .values = options.values.value_or(Values::Grey)};
    const ValueRule rule = chooseRule(image, options, reading.warnings);
    reading.map = image.toMap(rule.cellOf);
    if (options.gradedCost)
        addGradedCosts(reading.map, options,
                       [greys = image.greys()](std::int32_t cell) { return greys[cell]; });
    reading.rule = concat(rule.description, image.hasTransparency() ? "; transparent is unknown" : "");
    if (image.isLossy() && reading.map.count(Cell::Unknown) > 0)
        reading.warnings.push_back(lossyImageWarning());
    return reading;
}

} // namespace

MapReading decodeMapImage(std::string_view bytes, const MapOptions& options)
{
    checkMapOptions(options, 1);
    return adjusted(classify(bytes, options), options);
}

std::string encodeMapImage(const OccupancyMap& map)
{
    std::vector<std::uint8_t> greys(map.cells.size());
    std::ranges::transform(map.cells, greys.begin(), [](Cell cell) {
        return cell == Cell::Unknown ? rosUnknownGrey : isPassable(cell) ? 255 : 0;
    });
    return encodeGreyPng(map.size, greys);
}

} // namespace astarscope
