#include "core/formats/maps/value_survey.h"

#include "core/base/text.h"
#include "core/formats/maps/ros_thresholds.h"
#include "core/settings/setting.h"

namespace astarscope {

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
    return std::all_of(distinct.begin(), distinct.end(),
                       [&](double value) { return std::count(allowed.begin(), allowed.end(), value) > 0; });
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

} // namespace astarscope
