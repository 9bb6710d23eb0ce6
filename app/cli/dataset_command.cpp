#include "app/cli/common_steps.h"
#include "core/formats/arrays/npz.h"
#include "core/maps/planning_arrays.h"
#include "core/records/json_object.h"
#include "core/search/search_settings.h"
#include "core/storage/output_file.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct DatasetArguments {
    std::string data;
    MapOptions mapOptions;
    SettingValues search;
    std::string out;
    bool force = false;
    bool json = false;

    void declare(Options& options)
    {
        declareData(options, data, mapOptions, "A folder of maps, or a NumPy stack");
        options.settings(searchSettings().settings(), search, {"moves"});
        options.text("-o,--out", "FILE.npz", out, "The archive to write");
        options.require("--out");
        options.force(force);
    }
};

std::string encodeArchive(std::array<PlanningArrays, 3> splits)
{
    NpzArrays arrays;
    for (PlanningArrays& each : splits) {
        const PlanningArrays split = std::move(each); // So that only one is in memory twice.
        const auto [maps, goals, policies, distances] = split.shapes();
        const auto add = [&](NpyArray array) {
            arrays.emplace(concat("arr_", arrays.size()), std::move(array));
        };
        add({maps, split.maps});
        add({goals, split.goals});
        add({policies, split.policies});
        add({distances, split.distances});
    }
    return encodeNpz(arrays, planningArchiveMark);
}

ExitCode writeDataset(const DatasetArguments& arguments)
{
    if (!arguments.force)
        checkPlanningArchiveMayReplace(arguments.out);
    OutputFile file(arguments.out);
    const Dataset data = readDataset(arguments.data, chosenMoves(arguments.search), arguments.mapOptions);
    warnOf(data);
    if (std::ranges::any_of(data.train, [](const Example& example) { return example.start.has_value(); }))
        warn({"this layout keeps each problem's map and goal, but has no place for its start or its target"});
    file.write(encodeArchive(planningArraysOf(data)));
    file.commit();

    const GridSize size = data.train.front().grid().size;
    JsonObject json;
    json.set("train", data.train.size());
    json.set("validation", data.validation.size());
    json.set("test", data.test.size());
    json.set("width", size.width);
    json.set("height", size.height);
    json.set("moves", data.moves);
    json.set("out", arguments.out);
    std::cout << (arguments.json ? json.indented()
                                 : concat("Wrote ", counted(std::ssize(data.train), "map"), " of ", size,
                                          " for training, ", groupDigits(std::ssize(data.validation)),
                                          " for validation and ", groupDigits(std::ssize(data.test)),
                                          " for testing to ", arguments.out))
              << '\n';
    return ExitCode::Done;
}

} // namespace

Command datasetCommand()
{
    return {"dataset", "Write maps as the .npz that the published Neural A* trains on", writeDataset};
}

} // namespace astarscope::app
