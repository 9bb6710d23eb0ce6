#include "core/training/settings.h"

#include "core/base/errors.h"
#include "core/training/training_settings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace astarscope {

double TrainingSettings::rateAt(double progress) const
{
    constexpr double warmUp = 0.05;
    if (schedule == Schedule::Constant)
        return rate;
    if (progress < warmUp)
        return rate * progress / warmUp;
    return rate * (1 + std::cos(std::numbers::pi * (progress - warmUp) / (1 - warmUp))) / 2;
}

SearchOptions TrainingSettings::searchFor(GridSize size) const
{
    SearchOptions options = search;
    if (loss == LossKind::Path) // It takes whole paths, and has no use for their steps.
        return options;
    options.saveForBackward = true;
    if (!options.maxSteps)
        options.maxSteps = static_cast<std::int32_t>(
            std::clamp(tmax * size.width * std::max(size.width, size.height), 1.0, 2e9));
    return options;
}

void TrainingSettings::check() const
{
    TrainingSettings checked = *this;
    checked.seed = 0; // A program may use seeds that cannot be typed.
    trainingSettings().check(checked);
    if ((encoder == EncoderKind::Guide) != (loss == LossKind::Distance))
        throw InputError("the guide encoder and the distance loss go only with each other");
    if (loss == LossKind::Path && (search.gRatio != 1 || search.maxSteps))
        throw InputError("the path loss needs exact searches, which have a g-ratio of 1 and no step limit");
    if (encoder == EncoderKind::Guide && (input >= Input::Colours || constant > 0))
        throw InputError("a guide sees only a map's walls, so it takes no pictures and has no const");
}

std::string TrainingSettings::recipe() const
{
    std::vector<Setting> deciding = trainingSettings().settings();
    std::erase_if(deciding, [](const Setting& setting) { return !setting.decidesWeights; });
    return flagsOf(deciding, valuesOf(*this));
}

} // namespace astarscope
