#pragma once

#include "core/formats/maps/value_survey.h"

#include <functional>

namespace astarscope {

/// Makes cells from finite numbers, which may be an array's or an image's.
struct ValueRule {
    std::function<Cell(double value)> cellOf;
    std::string description; ///< It follows the words "Read by".
};

/// `white` is the value of full brightness, or of a probability of 1.
ValueRule ruleFor(Values values, const ValueSurvey& survey, double white, std::optional<double> threshold);

ValueRule freeAbove(double darkest, std::string description);
ValueRule byRosThresholds(double white);

} // namespace astarscope
