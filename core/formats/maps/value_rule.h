#pragma once

#include "core/formats/map_file.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace astarscope {

/// Which numbers a map holds, as far as that tells what they mean.
struct ValueSurvey {
    // These are about the finite values.
    std::vector<double> distinct; ///< Only the first five.
    double lowest = INFINITY;
    double largest = -INFINITY;
    std::int64_t count = 0;
    std::int64_t zeros = 0;
    bool areWhole = true;
    bool areInRosRange = true; ///< From -1 to 100, or 255, which is -1 without its sign.
    bool hasHundred = false;

    bool hasNan = false;
    bool hasInfinity = false;

    void add(double value);

    bool has(double value) const { return std::count(distinct.begin(), distinct.end(), value) > 0; }
    /// Whether the values are among these, which are at most four.
    bool hasOnly(std::initializer_list<double> allowed) const;
};

struct ValuesGuess {
    Values values;
    bool isCertain;
};

ValuesGuess guessValues(const ValueSurvey& survey);

/// The warning for a guess that is not certain.
std::string describeDoubt(const ValueSurvey& survey, Values guess);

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
