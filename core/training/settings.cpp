#include "core/training/settings.h"

#include "core/base/errors.h"
#include "core/training/training_settings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace astarscope {
namespace {

int mostCells(const Dataset& data)
{
    int cells = 1;
    for (const Example& example : data.train)
        cells = std::max(cells, example.grid().size.cells());
    return cells;
}

void suitPictures(TrainingSettings& settings, const RecipeChoices& choices, const Dataset& data)
{
    settings.encoder = choices.encoder.value_or(EncoderKind::Tiles);
    settings.loss = choices.loss.value_or(LossKind::Path);
    settings.input = Input::Colours;
    settings.constant = settings.loss == LossKind::History ? 10 : 0; // The path loss ignores any factor.
    constexpr int cellsInABatch = 2 * 400 * 200;
    settings.batchSize = choices.batchSize.value_or(std::clamp(cellsInABatch / mostCells(data), 1, 16));
    settings.optimiser = choices.optimiser.value_or(OptimiserKind::Adam);
    settings.rate = choices.rate.value_or(0.003);
    settings.schedule = Schedule::Cosine;
}

} // namespace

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

TrainingSettings withRecipe(TrainingSettings settings, const RecipeChoices& choices, const Dataset& data)
{
    // A cnn sees 11 cells across, and takes some 4 KiB a cell to train.
    const bool areSmall = mostCells(data) <= 64 * 64;
    settings.encoder = choices.encoder.value_or(areSmall ? EncoderKind::Cnn : EncoderKind::Unet);
    constexpr int cellsInABatch = 4 * 400 * 200;
    settings.batchSize = choices.batchSize.value_or(std::clamp(cellsInABatch / mostCells(data), 1, 100));

    // Large maps come in small batches, whose noise needs gentler steps. Their searches also end far short
    // of the step limit, so that the idle steps up to it would drown the real ones.
    settings.optimiser = choices.optimiser.value_or(areSmall ? OptimiserKind::RmsProp : OptimiserKind::Adam);
    settings.rate = choices.rate.value_or(areSmall ? 0.001 : 0.0003);
    settings.search.horizon = choices.horizon.value_or(areSmall ? Horizon::Limit : Horizon::Off);
    settings.loss = choices.loss.value_or(settings.loss);
    if (!data.train.empty() && data.train.front().grid().picture)
        suitPictures(settings, choices, data);
    if (settings.loss == LossKind::Path)
        settings.search.gRatio = 1;
    if (settings.encoder == EncoderKind::Guide) {
        settings.input = Input::Map;
        settings.constant = 0;
        settings.batchSize = choices.batchSize.value_or(areSmall ? 8 : 4); // Of parts of maps.
        settings.optimiser = choices.optimiser.value_or(OptimiserKind::Adam);
        settings.rate = choices.rate.value_or(0.003);
        settings.loss = LossKind::Distance;
        settings.schedule = Schedule::Cosine;
        settings.clip = 1;
    }
    return settings;
}

} // namespace astarscope
