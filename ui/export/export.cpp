#include "ui/export/export.h"

#include "core/base/text.h"
#include "core/formats/output_file.h"
#include "core/runs/run_csv.h"
#include "ui/export/animation.h"
#include "ui/export/figure.h"
#include "ui/plot/epoch_chart.h"

#include <algorithm>

namespace astarscope::ui {
namespace {

/// The search that got furthest: of a dense and a sparse run, the one that found the path.
const SearchReplay& searchToShow(const Runs& runs)
{
    const Run* const longest = *std::max_element(runs.begin(), runs.end(), [](const Run* a, const Run* b) {
        return a->forwardSteps() < b->forwardSteps();
    });
    if (!longest->search())
        throw InputError("the run holds no search, so there is no map to draw");
    return *longest->search();
}

} // namespace

std::function<void()> prepareExport(const std::vector<std::shared_ptr<const Run>>& runs,
                                    const std::filesystem::path& path, const FigureOptions& options)
{
    Runs started;
    for (const auto& run : runs) {
        if (run->start())
            started.push_back(run.get());
    }
    if (started.empty())
        throw InputError("there is no run to export");
    const std::string extension = lowerCase(path.extension().string());
    const Panel panel = options.panel.value_or(extension == ".gif"    ? Panel::Map
                                               : hasTraining(started) ? Panel::Epochs
                                                                      : Panel::Steps);
    if (panel == Panel::Epochs && !hasTraining(started))
        throw InputError("a search has no epochs to plot; its plots are steps, map and all");
    if (panel != Panel::Epochs && hasTraining(started))
        throw InputError("a training run records epochs, not steps or maps; its plot is epochs");

    // The returned functions hold `runs`, which keeps alive what `started` and `search` point to.
    if (extension == ".csv") {
        if (panel == Panel::Map)
            throw InputError("a CSV holds memory, not the map; export the map as PNG, PDF, SVG or GIF");
        return [runs, started, path, write = panel == Panel::Epochs ? writeEpochsCsv : writeStepsCsv] {
            write(path, started);
        };
    }
    if (extension == ".gif") {
        if (panel != Panel::Map)
            throw InputError("a GIF animates the map alone; use --plot map");
        return [runs, search = &searchToShow(started), path] { writeFile(path, animateSearch(*search)); };
    }
    const auto format = enumNamed<FigureFormat>(extension);
    if (!format)
        throw InputError(concat("cannot tell the format of '", path.string(),
                                "': end its name with .png, .pdf, .svg, .csv or .gif"));
    const Figure figure{.runs = panel == Panel::Map ? Runs{} : started,
                        .search = panel == Panel::Steps || panel == Panel::Epochs ? nullptr
                                                                                  : &searchToShow(started)};
    return [path, bytes = renderFigure(figure, *format, options)] { writeFile(path, bytes); };
}

} // namespace astarscope::ui
