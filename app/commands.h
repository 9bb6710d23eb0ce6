#pragma once

#include "core/formats/map_file.h"
#include "core/maps/generator.h"
#include "core/runs/text_table.h"
#include "core/search/options.h"
#include "core/settings/setting.h"
#include "core/training/split.h"
#include "ui/export/figure_options.h"

#include <optional>
#include <string>
#include <vector>

// One function for each subcommand, taking its parsed arguments. Each throws the project's errors.

namespace astarscope::app {

enum class ExitCode {
    Done = 0,
    NoPath = 1,
    BadInput = 2,
    OutOfMemory = 3,
    DeviceFailure = 4,
    Interrupted = 130
};

struct DeviceArguments {
    std::string name = "auto";
    std::optional<std::string> budget;
    SearchPlace searchOn = SearchPlace::Auto;
};

struct InfoArguments {
    std::string map;
    MapOptions mapOptions;
    bool json = false;
};

struct SearchArguments {
    std::string map;
    MapOptions mapOptions;
    std::optional<std::string> start;
    std::optional<std::string> goal;
    bool inMetres = false;
    SearchOptions options;
    bool isRatioChosen = false;
    std::optional<std::string> cost;
    std::optional<std::string> heuristic;
    std::optional<std::string> model;
    bool backward = false;
    std::optional<std::string> upstream;
    DeviceArguments device;
    std::optional<std::string> run;
    std::optional<std::string> out;
    std::optional<std::string> path;
    bool forecastOnly = false;
    bool json = false;
};

struct ScenArguments {
    std::string scenario;
    std::optional<std::string> map;
    std::optional<std::string> model;
    DeviceArguments device;
    bool json = false;
};

struct TrainArguments {
    std::string data;
    MapOptions mapOptions;
    std::string out;
    std::optional<std::string> init;
    SettingValues settings;
    DeviceArguments device;
    bool resume = false;
    bool forecastOnly = false;
    bool json = false;
};

struct EvalArguments {
    std::string data;
    MapOptions mapOptions;
    std::optional<std::string> map;
    std::vector<std::string> models;
    std::vector<std::string> names;
    Split split = Split::Test;
    std::optional<int> limit;
    SettingValues search;
    std::vector<double> weightedRatios{0.2};
    std::optional<std::string> rows;
    std::optional<std::string> problems;
    TableFormat format = TableFormat::Text;
    DeviceArguments device;
    bool json = false;
};

struct GenerateArguments {
    std::optional<MapKind> kind; ///< Unset for terrain.
    std::optional<int> tile;
    std::string size = "400x200";
    int count = 1;
    std::int64_t seed = 0;
    std::string out;
    bool json = false;
};

struct ExportArguments {
    std::vector<std::string> runs;
    std::string output;
    ui::FigureOptions figure;
    std::vector<std::string> names;
    std::optional<std::int32_t> epoch;
    std::string device; ///< Of a snapshot; empty for all.
    bool json = false;
};

ExitCode showInfo(const InfoArguments& arguments);
ExitCode showInfoOnData(const InfoArguments& arguments); ///< For a folder.
ExitCode search(const SearchArguments& arguments);
ExitCode solveScenario(const ScenArguments& arguments);
ExitCode train(const TrainArguments& arguments);
ExitCode forecastTraining(const TrainArguments& arguments);
ExitCode evaluate(const EvalArguments& arguments);
ExitCode generate(const GenerateArguments& arguments);
ExitCode exportRuns(const ExportArguments& arguments);
ExitCode explain(const std::string& path, bool asJson);
ExitCode doctor(bool json);
ExitCode openWindow(const std::vector<std::string>& paths);

} // namespace astarscope::app
