#include "core/formats/maps/value_rule.h"

#include "core/base/text.h"
#include "core/formats/maps/map_options.h"
#include "core/formats/maps/ros_thresholds.h"
#include "core/settings/setting.h"

#include <algorithm>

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

void ValueSurvey::add(double value)
{
    if (!std::isfinite(value)) {
        (std::isnan(value) ? hasNan : hasInfinity) = true;
        return;
    }
    ++count;
    zeros += value == 0 ? 1 : 0;
    if (has(value))
        return;
    if (distinct.size() < 5)
        distinct.push_back(value);
    lowest = std::min(lowest, value);
    largest = std::max(largest, value);
    areWhole &= value == std::floor(value);
    areInRosRange &= (value >= -1 && value <= 100) || value == 255;
    hasHundred |= value == 100;
}

bool ValueSurvey::hasOnly(std::initializer_list<double> allowed) const
{
    return std::ranges::all_of(distinct,
                               [&](double value) { return std::ranges::count(allowed, value) > 0; });
}

ValuesGuess guessValues(const ValueSurvey& survey)
{
    const bool hasZero = survey.zeros > 0;
    const bool isAllZero = survey.zeros == survey.count;
    if (survey.hasInfinity && survey.lowest >= 0 && (!hasZero || isAllZero))
        return {Values::Weights, true};
    if (survey.hasOnly({-1, 0, 100}) && !isAllZero)
        return {Values::Ros, true};
    if (survey.has(rosUnknownGrey) && survey.hasOnly({0, rosUnknownGrey, 254, 255}))
        return {Values::Grey, true};

    // Weights or greys can run from 0 to 100 too, but they have no -1.
    const bool hasUnknown = survey.lowest == -1;
    if (survey.areWhole && survey.areInRosRange && hasZero &&
        (survey.hasHundred || (hasUnknown && survey.largest >= rosLeastWall)))
        return {Values::Ros, hasUnknown};
    return {Values::Mask, survey.areWhole && survey.lowest >= 0 && !survey.hasInfinity &&
                              survey.hasOnly({0, survey.largest})};
}

std::string describeDoubt(const ValueSurvey& survey, Values guess)
{
    std::string likely;
    if (survey.lowest >= 0 && survey.largest <= 1 && !survey.areWhole)
        likely = concat("; for probabilities, that is ", optionName("values", "occupancy"), " or ",
                        optionName("values", "free"));
    else if (survey.lowest >= 0 && survey.largest > 100 && survey.largest <= 255)
        likely = concat("; for pixels, that is ", optionName("values", "grey"));
    return concat("its values run from ", survey.lowest, " to ", survey.largest,
                  survey.hasInfinity ? " and infinity" : "",
                  survey.lowest < 0 ? ", with negative values" : "", ", and were read ",
                  guess == Values::Ros ? "as a ROS grid, where 0 is free"
                                       : "as a mask, where 0 is a wall and any other is free",
                  ". Say what they mean with ", optionName("values", "mask|ros|occupancy|free|grey|weights"),
                  likely);
}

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
