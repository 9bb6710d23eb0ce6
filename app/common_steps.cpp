#include "app/common_steps.h"

#include "core/base/text.h"
#include "core/formats/dataset_file.h"
#include "core/formats/model_file.h"
#include "core/networks/encoded_maps.h"
#include "core/training/training_settings.h"

#include <iostream>

namespace astarscope::app {

std::int64_t budgetOf(const DeviceArguments& arguments, Device& device)
{
    const std::int64_t budget = arguments.budget ? parseBytes(*arguments.budget) : defaultBudget(device);
    if (const std::int64_t available = device.memory().available; budget > available)
        std::cerr << concat("astarscope: warning: the budget is more than the ", formatBytes(available),
                            " of ", nameOf(device.info().memory), " that is available here\n");
    return budget;
}

void warn(const std::vector<std::string>& warnings, const std::string& file)
{
    constexpr std::size_t mostShown = 10;
    const std::string prefix = concat("astarscope: warning: ", file, file.empty() ? "" : ": ");
    for (std::size_t i = 0; i < std::min(warnings.size(), mostShown); ++i)
        std::cerr << prefix << warnings[i] << '\n';
    if (warnings.size() > mostShown)
        std::cerr << concat(prefix, "and ", warnings.size() - mostShown, " more\n");
}

std::string describeSearching(const ChosenDevice& chosen, const std::string& searchDevice,
                              const std::string& reason)
{
    if (reason.empty() && searchDevice == chosen.device->info().id)
        return {};
    return concat(", searching on ", searchDevice, reason.empty() ? "" : concat(" (", reason, ")"));
}

Dataset loadDataset(const std::string& path, Moves moves, const MapOptions& options)
{
    Dataset data = readSharedDataset(path, moves, options);
    warn(data.warnings);
    for (const std::string& reason : data.skipped)
        std::cerr << "astarscope: warning: skipped " << reason << '\n';
    return data;
}

std::shared_ptr<const Model> loadModel(const std::string& path, Moves moves)
{
    auto model = std::make_shared<Model>(readModel(path));
    if (const std::optional<std::string> warning = warningOnMoves(*model, moves))
        warn({*warning}, path);
    return model;
}

MapOptions suiting(const Model* model, MapOptions options)
{
    if (model && model->architecture().takesPictures() && !options.tile)
        options.tile = model->architecture().tile;
    return options;
}

TrainingJob loadTrainingJob(const TrainArguments& arguments, Dataset& data)
{
    const auto initial = arguments.init ? std::optional(readModel(*arguments.init)) : std::nullopt;
    MapOptions options = arguments.mapOptions;
    if (!options.tile)
        options.tile = tileToReadWith(arguments.settings, initial);
    data = loadDataset(arguments.data, trainingSettings().with(arguments.settings).search.moves, options);
    return {.data = data,
            .settings = settingsFor(arguments.settings, data, initial),
            .searchOn = arguments.device.searchOn,
            .initial = initial};
}

} // namespace astarscope::app
