#include "app/cli/common_steps.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/map_file.h"
#include "core/maps/endpoints.h"
#include "core/records/json_object.h"
#include "core/training/data_overview.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct InfoArguments {
    std::string map;
    MapOptions mapOptions;
    bool json = false;

    void declare(Options& options) { declareMap(options, map, mapOptions); }
};

constexpr std::array cellKinds{Cell::Free, Cell::Occupied, Cell::Unknown, Cell::Graded};

std::string infoAsJson(const MapReading& reading)
{
    JsonObject json;
    json.set("width", reading.map.size.width);
    json.set("height", reading.map.size.height);
    for (const Cell kind : cellKinds)
        json.set(std::string(nameOf(kind)), reading.map.count(kind));
    json.set("format", reading.format);
    json.set("rule", reading.rule);
    if (reading.values)
        json.set("values", *reading.values);
    json.set("warnings", reading.warnings);
    json.set("count", reading.count);
    json.set("arrays", reading.arrays);
    if (const auto& frame = reading.frame) {
        json.set("cell_m", std::array{frame->cell.x, frame->cell.y});
        json.set("origin", std::array{frame->origin.x, frame->origin.y, frame->yaw});
    }
    return json.indented() + '\n';
}

std::string infoAsText(const std::string& file, const MapReading& reading)
{
    const OccupancyMap& map = reading.map;
    std::string text = concat(file, ": ", map.size.width, " wide by ", map.size.height, " high; ",
                              reading.format, "\nRead by ", reading.rule, "\n");
    for (const Cell kind : cellKinds)
        text +=
            concat(groupDigits(map.count(kind)), " ", nameOf(kind), kind == cellKinds.back() ? "\n" : ", ");
    if (const auto& frame = reading.frame)
        text += concat("A cell is ", frame->cell.x, " by ", frame->cell.y, " m; the lower left corner is at ",
                       withDecimals(frame->origin.x, 3), ",", withDecimals(frame->origin.y, 3),
                       " m, with a yaw of ", frame->yaw, "\n");
    if (reading.count > 1)
        text += concat("It holds ", counted(reading.count, "map"), "; --index picks one\n");
    return text;
}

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
    return joined(lines, "\n") + '\n';
}

ExitCode showInfoOnData(const InfoArguments& arguments)
{
    const DataOverview data = overviewOf(readDataset(arguments.map, std::nullopt, arguments.mapOptions));
    std::cout << (arguments.json ? asJson(data) : asText(arguments.map, data));
    return ExitCode::Done;
}

ExitCode showInfo(const InfoArguments& arguments)
{
    if (std::error_code ignored; std::filesystem::is_directory(arguments.map, ignored))
        return showInfoOnData(arguments);
    MapReading reading = readMap(arguments.map, arguments.mapOptions);
    try {
        requireFreeCell(reading.map);
    } catch (const InputError& error) {
        reading.warnings.emplace_back(error.what());
    }
    warn(reading.warnings, arguments.map);
    std::cout << (arguments.json ? infoAsJson(reading) : infoAsText(arguments.map, reading));
    return ExitCode::Done;
}

} // namespace

Command infoCommand()
{
    return {"info", "Say how a map, or a folder of data, is read", showInfo};
}

} // namespace astarscope::app
