#include "app/commands.h"
#include "core/base/text.h"
#include "core/formats/dataset_file.h"
#include "core/runs/json_object.h"
#include "core/training/data_overview.h"

#include <iostream>

namespace astarscope::app {
namespace {

std::string asJson(const DataOverview& data)
{
    std::vector<JsonObject> samples;
    for (const DataOverview::Sample& sample : data.samples) {
        JsonObject& row = samples.emplace_back();
        row.set("map", sample.name);
        row.set("start", std::array{sample.ends.start.x, sample.ends.start.y});
        row.set("goal", std::array{sample.ends.goal.x, sample.ends.goal.y});
        row.set("target_cells", sample.target.size());
    }
    JsonObject json;
    json.set("train", data.train);
    json.set("validation", data.validation);
    json.set("test", data.test);
    json.set("sizes", data.sizes);
    json.set("samples", std::move(samples));
    json.set("skipped", data.skipped);
    json.set("warnings", data.warnings);
    return json.indented() + '\n';
}

std::string asText(const std::string& folder, const DataOverview& data)
{
    std::vector<std::string> lines{concat(folder, ": ", data.summary()),
                                   concat(groupDigits(data.train), " for training, ",
                                          groupDigits(data.validation), " for validation, ",
                                          groupDigits(data.test), " for testing")};
    for (const DataOverview::Sample& sample : data.samples)
        lines.push_back(concat("Sample: ", sample.name, ", from ", sample.ends.start, " to ",
                               sample.ends.goal, ", with a target of ",
                               counted(std::ssize(sample.target), "cell")));
    for (const std::string& reason : data.skipped)
        lines.push_back("Skipped: " + reason);
    for (const std::string& warning : data.warnings)
        lines.push_back("Warning: " + warning);
    std::string text;
    for (const std::string& line : lines)
        text += line + '\n';
    return text;
}

} // namespace

ExitCode showInfoOnData(const InfoArguments& arguments)
{
    const DataOverview data =
        overviewOf(readSharedDataset(arguments.map, Moves::Moore, arguments.mapOptions), Moves::Moore);
    std::cout << (arguments.json ? asJson(data) : asText(arguments.map, data));
    return ExitCode::Done;
}

} // namespace astarscope::app
