#include "core/formats/maps/value_rule.h"

#include "core/base/text.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/ros_thresholds.h"

namespace astarscope {
namespace {

constexpr RosThresholds ros;

float shareOf(double value, double white)
{
    return static_cast<float>(std::clamp(value / white, -1.0, 1.0));
}

ValueRule byThreshold(Values values, double white, double threshold)
{
    if (values != Values::Ros && values != Values::Occupancy)
        return {[=](double value) { return cellByThreshold(shareOf(value, white), threshold); },
                concat(describeThreshold(threshold), "; the value ", white, " is white")};
    const double black = values == Values::Ros ? 100 : white;
    return {[=](double value) {
                return value < 0 || value > black ? Cell::Unknown
                                                  : cellByThreshold(1 - value / black, threshold);
            },
            concat(describeThreshold(threshold), "; the value 0 is white, and ", black, " is black")};
}

ValueRule byProbability(bool isOfWall, double certain)
{
    return {[=](double value) {
                const float share = shareOf(value, certain);
                return value < 0 ? Cell::Unknown : ros.trinary(isOfWall ? share : 1 - share);
            },
            concat("the probability of ", isOfWall ? "a wall" : "free space", ", from 0 to ", certain,
                   ": an occupancy of at least ", ros.occupied, " is a wall, at most ", ros.free,
                   " is free, and between is unknown")};
}

ValueRule byGrey(const ValueSurvey& survey, double white)
{
    // A saved map may well lack walls, or free cells, and then has two values without being a mask.
    const double unknown = rosUnknownGrey * white / 255;
    const bool isFromSaver = survey.has(unknown) && survey.hasOnly({0, unknown, 254 * white / 255, white});
    if (survey.distinct.size() == 2 && !isFromSaver)
        return freeAbove(survey.lowest, concat("two values: ", survey.largest, " is free and ", survey.lowest,
                                               " is a wall"));
    if (survey.distinct == std::vector{1.0})
        return freeAbove(0, "one value: a mask that is 1 everywhere is free");
    return byRosThresholds(white);
}

} // namespace

ValueRule ruleFor(Values values, const ValueSurvey& survey, double white, std::optional<double> threshold)
{
    if (threshold)
        return byThreshold(values, white, *threshold);
    switch (values) {
    case Values::Ros:
        return {[](double value) {
                    return value >= rosLeastWall && value <= 100 ? Cell::Occupied : cellOfOccupancy(value);
                },
                concat("ROS occupancy values: 0 is free, ", rosLeastWall,
                       " to 100 is a wall, between is graded, and any other is unknown")};
    case Values::Occupancy:
    case Values::Free:
        return byProbability(values == Values::Occupancy, white);
    case Values::Grey:
        return byGrey(survey, white);
    case Values::Weights:
        return {[](double value) { return value < 0 ? Cell::Occupied : Cell::Free; },
                "weight: a negative one is a wall, and any other is free"};
    case Values::Mask:
        break;
    }
    return {[](double value) { return value == 0 ? Cell::Occupied : Cell::Free; },
            "value: 0 is a wall, and any other is free"};
}

ValueRule freeAbove(double darkest, std::string description)
{
    return {[=](double value) { return value > darkest ? Cell::Free : Cell::Occupied; },
            std::move(description)};
}

ValueRule byRosThresholds(double white)
{
    return {[=](double value) { return ros.trinary(1 - shareOf(value, white)); },
            concat("ROS thresholds: a darkness of at least ", ros.occupied, " is a wall, at most ", ros.free,
                   " is free, and between is unknown")};
}

} // namespace astarscope
