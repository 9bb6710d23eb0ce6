#pragma once

#include "core/maps/generator.h"
#include "core/search/options.h"
#include "ui/export/export.h"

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

struct InfoArguments {
    std::string map;
    bool json = false;
};

struct SearchArguments {
    std::string map;
    std::optional<std::string> start;
    std::optional<std::string> goal;
    SearchOptions options;
    std::optional<std::string> cost;
    bool backward = false;
    std::optional<std::string> upstream;
    std::string device = "auto";
    std::optional<std::string> budget;
    std::optional<std::string> run;
    std::optional<std::string> out;
    bool forecastOnly = false;
    bool json = false;
};

struct GenerateArguments {
    MapKind kind = MapKind::Rooms;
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
    bool json = false;
};

ExitCode showInfo(const InfoArguments& arguments);
ExitCode search(const SearchArguments& arguments);
ExitCode generate(const GenerateArguments& arguments);
ExitCode exportRuns(const ExportArguments& arguments);
ExitCode doctor(bool json);
ExitCode openWindow(const std::vector<std::string>& paths);

} // namespace astarscope::app
