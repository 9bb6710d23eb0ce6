#include "core/training/training_settings.h"

#include "core/base/errors.h"
#include "core/search/search_settings.h"

namespace astarscope {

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
                     {{"horizon", "limit for maps up to 64x64, else off"}, {"max-steps", "by Tmax"}});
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
    RecipeChoices choices;
    if (chosen.contains("encoder"))
        choices.encoder = trainingSettings().with(chosen).encoder;
    else if (initial)
        choices.encoder = initial->kind();
    if (chosen.contains("loss"))
        choices.loss = trainingSettings().with(chosen).loss;
    TrainingSettings usual = withRecipe({}, choices, data);
    if (initial && chosen.contains("const"))
        throw InputError("the model to start from brings its own const, or none");
    if (initial)
        usual.input = initial->architecture().input().value_or(usual.input);
    return trainingSettings().with(chosen, usual);
}

std::optional<int> tileToReadWith(const SettingValues& chosen, const std::optional<Model>& initial)
{
    if (initial && initial->architecture().takesPictures())
        return initial->architecture().tile;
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
