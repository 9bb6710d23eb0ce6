#include "core/formats/maps/ros_map.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/maps/map_options.h"
#include "core/storage/input_file.h"

namespace astarscope {
namespace {

class RosRule {
public:
    RosRule(const RosYaml& yaml, int white, std::optional<double> threshold)
        : m_yaml(yaml), m_white(white), m_threshold(threshold)
    {
    }

    Cell operator()(int grey) const
    {
        if (m_yaml.mode == RosMode::Raw) {
            const double occupancy = occupancyOf(grey);
            return m_threshold && occupancy <= 100 ? cellByThreshold(1 - occupancy / 100, *m_threshold)
                                                   : cellOfOccupancy(occupancy);
        }
        if (m_threshold)
            return cellByThreshold(m_yaml.negate ? 1 - brightnessOf(grey) : brightnessOf(grey), *m_threshold);
        return m_yaml.mode == RosMode::Scale ? m_yaml.thresholds.scale(darknessOf(grey))
                                             : m_yaml.thresholds.trinary(darknessOf(grey));
    }

    /// Of a grey that is graded, from 0 to 100.
    double occupancyOf(int grey) const
    {
        return m_yaml.mode == RosMode::Raw ? std::round(255.0 * grey / m_white)
                                           : m_yaml.thresholds.occupancyOf(darknessOf(grey));
    }

    std::string description() const
    {
        const bool negates = m_yaml.negate && m_yaml.mode != RosMode::Raw;
        if (m_threshold)
            return concat(describeThreshold(*m_threshold), negates ? ", after negating" : "");
        if (m_yaml.mode == RosMode::Raw)
            return "Nav2's raw mode: grey 0 is free, 100 is a wall, between is graded, and above is unknown";
        return concat("Nav2's ", nameOf(m_yaml.mode), " mode: a ", negates ? "brightness" : "darkness",
                      " of at least ", m_yaml.thresholds.occupied, " is a wall, at most ",
                      m_yaml.thresholds.free, " is free, and between is ",
                      m_yaml.mode == RosMode::Scale ? "graded" : "unknown");
    }

private:
    float brightnessOf(int grey) const { return static_cast<float>(grey) / static_cast<float>(m_white); }
    float darknessOf(int grey) const { return m_yaml.negate ? brightnessOf(grey) : 1 - brightnessOf(grey); }

    const RosYaml& m_yaml;
    int m_white;
    std::optional<double> m_threshold;
};

void warnIfUnknownGreyIsFree(const GreyImage& image, const RosYaml& yaml, MapReading& reading)
{
    const int grey = rosUnknownGrey * image.white() / 255;
    if (yaml.negate || image.white() % 255 != 0 || RosRule(yaml, image.white(), {})(grey) != Cell::Free)
        return;
    if (const std::int64_t cells = image.histogram().at(grey); cells > 0)
        reading.warnings.push_back(concat("its free_thresh of ", yaml.thresholds.free, " turns ",
                                          counted(cells, "cell"), " of grey ", rosUnknownGrey,
                                          ", which map savers write for unknown, into free space; ",
                                          RosThresholds().free, " keeps them unknown"));
}

MapReading classify(const GreyImage& image, const RosYaml& yaml, const MapOptions& options)
{
    using enum GreyImage::Transparency;
    const RosRule rule(yaml, image.white(), options.threshold);
    const bool usesAlpha = image.hasTransparency() && yaml.mode != RosMode::Raw;
    MapReading reading{
        .map = image.toMap(rule, usesAlpha ? IsUnknown : IsIgnored),
        .format = concat("ROS map of ", yaml.image.filename().string(), " (", image.format(), ")"),
        .rule = concat(rule.description(), usesAlpha ? "; transparent is unknown" : ""),
        .warnings = yaml.warnings,
        .frame = WorldFrame{image.size(), {yaml.resolution, yaml.resolution}, yaml.origin, yaml.yaw},
    };
    if (options.gradedCost)
        addGradedCosts(reading.map, options, [&, greys = image.greys()](std::int32_t cell) {
            return rule.occupancyOf(greys[cell]);
        });
    if (!options.threshold)
        warnIfUnknownGreyIsFree(image, yaml, reading);
    if (image.isLossy() && reading.map.count(Cell::Unknown) > 0)
        reading.warnings.push_back(lossyImageWarning());
    return reading;
}

} // namespace

MapReading readRosMap(const RosYaml& yaml, const MapOptions& options)
{
    checkMapOptions(options, 1);
    MapReading reading = namingFile(yaml.image, [&] {
        return classify(GreyImage(readFile(yaml.image, mostMapFileBytes)), yaml, options);
    });
    return adjusted(std::move(reading), options);
}

} // namespace astarscope
