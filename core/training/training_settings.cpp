#include "core/training/training_settings.h"

#include "core/base/errors.h"
#include "core/search/search_settings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace astarscope {
namespace {

void setDefaultsForMaps(TrainingSettings& settings, int cells, bool areSmall)
{
    constexpr int cellsInABatch = 4 * 400 * 200;
    settings.batchSize = std::clamp(cellsInABatch / cells, 1, 100);
    if (areSmall)
        return;
    // A cnn sees 11 cells across, and takes some 4 KiB a cell to train.
    settings.encoder = EncoderKind::Unet;
    // Large maps come in small batches, whose noise needs gentler steps. Their searches also end far short
    // of the step limit, so that the idle steps up to it would drown the real ones.
    settings.optimiser = OptimiserKind::Adam;
    settings.rate = 0.0003;
    settings.search.horizon = Horizon::Off;
}

void setDefaultsForPictures(TrainingSettings& settings, int cells)
{
    constexpr int cellsInABatch = 2 * 400 * 200;
    settings.batchSize = std::clamp(cellsInABatch / cells, 1, 16);
    settings.encoder = EncoderKind::Tiles;
    settings.loss = LossKind::Path;
    settings.input = Input::Colours;
    settings.optimiser = OptimiserKind::Adam;
    settings.rate = 0.003;
    settings.schedule = Schedule::Cosine;
}

void setDefaultsForGuide(TrainingSettings& settings, bool areSmall)
{
    settings.batchSize = areSmall ? 8 : 4; // Of parts of maps.
    settings.loss = LossKind::Distance;
    settings.input = Input::Map;
    settings.constant = 0;
    settings.optimiser = OptimiserKind::Adam;
    settings.rate = 0.003;
    settings.schedule = Schedule::Cosine;
    settings.clip = 1;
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

const SettingTable<TrainingSettings>& trainingSettings()
{
    static const auto all = [] {
        SettingTable<TrainingSettings> table;
        table.add({.key = "encoder",
                   .label = "Encoder",
                   .help = "The network that turns a map into costs, or for guide into a heuristic",
                   .automatic = "cnn for maps up to 64x64, else unet; tiles for pictures",
                   .decidesWeights = true,
                   .isBasic = true},
                  &TrainingSettings::encoder);
        table.add({.key = "epochs",
                   .label = "Epochs",
                   .help = "Passes over the training maps",
                   .bounds = {1},
                   .isBasic = true},
                  &TrainingSettings::epochs);
        table.add({.key = "optimiser",
                   .label = "Optimiser",
                   .help = "It has PyTorch's default constants",
                   .automatic = "rmsprop for maps up to 64x64, else adam; adam for guide and for pictures",
                   .decidesWeights = true},
                  &TrainingSettings::optimiser);
        table.add({.key = "batch-size",
                   .label = "Batch size",
                   .help = "A batch that does not fit is split",
                   .automatic = "100 for small maps, 4 for 400x200; 16 and 2 for pictures",
                   .bounds = {1},
                   .decidesWeights = true,
                   .isBasic = true},
                  &TrainingSettings::batchSize);
        table.add({.key = "lr",
                   .label = "Learning rate",
                   .help = "The size of the optimiser's steps",
                   .automatic = "0.001 for maps up to 64x64, else 0.0003; 0.003 for guide and for pictures",
                   .bounds = {0, std::numeric_limits<double>::max(), true},
                   .decidesWeights = true},
                  &TrainingSettings::rate);
        table.add(
            {.key = "schedule",
             .label = "Schedule",
             .help = "With cosine, the learning rate rises briefly and then falls to 0 by the last epoch",
             .automatic = "constant; cosine for guide and for pictures",
             .decidesWeights = true},
            &TrainingSettings::schedule);
        table.add({.key = "clip",
                   .label = "Gradient clip",
                   .help = "A gradient with a larger norm is scaled down to this",
                   .automatic = "none, or 1 for guide",
                   .bounds = {0, std::numeric_limits<double>::max(), true},
                   .decidesWeights = true},
                  &TrainingSettings::clip);
        table.add({.key = "loss",
                   .label = "Loss",
                   .help = "What training lowers",
                   .automatic = "history; distance for guide, path for pictures",
                   .decidesWeights = true},
                  &TrainingSettings::loss);
        table.add(
            {.key = "lambda",
             .label = "Lambda",
             .help = "How far the path loss pushes each cost, as a share of a missed target cell's mean cost",
             .bounds = {0, 1e6, true},
             .decidesWeights = true},
            &TrainingSettings::lambda);
        table.add(
            {.key = "input",
             .label = "Input",
             .help = "What the encoder sees: the map or a colour picture, and with + the start and the goal",
             .automatic = "m+; rgb for pictures",
             .decidesWeights = true},
            &TrainingSettings::input);
        table.add({.key = "const",
                   .label = "Const",
                   .help = "The costs are multiplied by a learned number that starts at this; 0 for none",
                   .automatic = "0; 10 for the history loss on pictures",
                   .bounds = {0, 1e6},
                   .decidesWeights = true},
                  &TrainingSettings::constant);
        table.add({.key = "seed",
                   .label = "Seed",
                   .help = "The same seed gives the same weights",
                   .bounds = {0, std::numeric_limits<std::uint32_t>::max()},
                   .decidesWeights = true},
                  &TrainingSettings::seed);
        table.addAll(searchSettings(), &TrainingSettings::search,
                     {{"g-ratio", "0.5; 1 for the path loss"},
                      {"horizon", "limit for maps up to 64x64, else off"},
                      {"max-steps", "by Tmax"}});
        table.add({.key = "tmax",
                   .label = "Tmax",
                   .help = "Sets the step limit to Tmax * W * max(H, W)",
                   .bounds = {0, 1, true},
                   .decidesWeights = true},
                  &TrainingSettings::tmax);
        table.add({"retain-graph", "Retain graphs",
                   "Keep every batch's graph, as holding on to a loss tensor does"},
                  &TrainingSettings::retainGraph);
        table.add({"empty-cache", "Empty the cache", "Empty the allocator's cache after every batch"},
                  &TrainingSettings::emptyCache);
        return table;
    }();
    return all;
}

TrainingSettings settingsFor(const SettingValues& chosen, const Dataset& data,
                             const std::optional<Model>& initial)
{
    if (initial && chosen.contains("const"))
        throw InputError("the model to start from brings its own const, or none");
    const int cells = data.train.empty() ? 1 : largestOf(data.train).grid().size.cells();
    const bool areSmall = cells <= 64 * 64;
    const bool arePictures = !data.train.empty() && data.train.front().grid().picture;
    TrainingSettings usual;
    usual.search.moves = data.moves;
    setDefaultsForMaps(usual, cells, areSmall);
    if (arePictures)
        setDefaultsForPictures(usual, cells);
    if (initial)
        usual.encoder = initial->kind();

    // The encoder and the loss decide further defaults.
    const TrainingSettings wanted = trainingSettings().with(chosen, usual);
    if (wanted.loss == LossKind::Path)
        usual.search.gRatio = 1;
    if (arePictures && wanted.loss == LossKind::History) // The path loss ignores any factor.
        usual.constant = 10;
    if (wanted.encoder == EncoderKind::Guide)
        setDefaultsForGuide(usual, areSmall);
    if (initial)
        usual.input = initial->architecture().input().value_or(usual.input);
    return trainingSettings().with(chosen, usual);
}

std::optional<int> tileToReadWith(const SettingValues& chosen)
{
    return trainingSettings().with(chosen).input >= Input::Colours ? std::optional(1) : std::nullopt;
}

SettingValues valuesOf(const TrainingSettings& settings)
{
    SettingValues values = trainingSettings().valuesOf(settings);
    if (settings.search.maxSteps)
        values.erase("tmax");
    if (settings.loss != LossKind::Path)
        values.erase("lambda");
    return values;
}

} // namespace astarscope
