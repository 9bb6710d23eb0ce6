#include "ui/export/export.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/runs/run_csv.h"
#include "core/storage/output_file.h"
#include "ui/export/figure.h"
#include "ui/export/gif.h"

#include <QBuffer>

#include <algorithm>

namespace astarscope::ui {
namespace {

std::function<void()> prepareCsv(const FigureRuns& runs, const std::filesystem::path& path, Panel panel)
{
    if (panel == Panel::Map)
        throw InputError("a CSV holds memory, not the map; export the map as PNG, PDF, SVG or GIF");
    if (panel != Panel::Steps && !runs.trainings.empty())
        return [=] { writeEpochsCsv(path, pointersTo(runs.trainings)); };
    return [=] { writeStepsCsv(path, pointersTo(runs.searches)); };
}

std::string encodePng(const QImage& image)
{
    QBuffer output;
    if (!image.save(&output, "PNG"))
        throw FileError("cannot encode the figure as a PNG");
    return output.data().toStdString();
}

} // namespace

FigureRuns FigureRuns::of(const std::vector<Shared>& runs, std::optional<std::int32_t> epoch)
{
    FigureRuns chosen;
    for (const Shared& run : runs) {
        if (!run->training()) {
            if (run->start())
                chosen.searches.push_back(run);
            continue;
        }
        chosen.trainings.push_back(run);
        if (epoch ? run->detailOfEpoch(*epoch).has_value() : !run->details().empty())
            chosen.searches.push_back(epoch ? run->details()[*run->detailOfEpoch(*epoch)]
                                            : run->details().back());
    }
    for (const Shared& run : chosen.searches) {
        if (run->search() && (!chosen.onMap || run->forwardSteps() > chosen.onMap->forwardSteps()))
            chosen.onMap = run;
    }
    if (epoch && (!chosen.onMap || chosen.trainings.empty()))
        throw InputError(concat("no training here has kept a search of epoch ", *epoch));
    return chosen;
}

bool FigureRuns::has(Panel panel) const
{
    switch (panel) {
    case Panel::Steps:
        return std::any_of(searches.begin(), searches.end(), [](const Shared& run) {
            return !run->origin() || !run->memory().samples().empty();
        });
    case Panel::Epochs:
        return !trainings.empty();
    case Panel::Loss:
        return std::any_of(trainings.begin(), trainings.end(), [](const Shared& run) {
            return !run->epochs().empty() || !run->batches().empty();
        });
    case Panel::Map:
        return onMap != nullptr;
    case Panel::All:
        break;
    }
    return !searches.empty() || !trainings.empty();
}

std::function<void()> prepareExport(const FigureRuns& runs, const std::filesystem::path& path,
                                    FigureOptions options)
{
    const std::string extension = extensionOf(path);
    options.panel = options.panel.value_or(extension == ".gif" ? Panel::Map : runs.usualPanel());
    checkFigure(runs, options);
    if (extension == ".csv")
        return prepareCsv(runs, path, *options.panel);
    if (extension == ".gif")
        return [path, frames = renderFrames(runs, options)] { writeFile(path, encodeGif(frames)); };
    if (extension == ".png")
        return [path, image = renderImage(runs, options)] { writeFile(path, encodePng(image)); };
    if (extension == ".pdf" || extension == ".svg")
        return [path, bytes = (extension == ".pdf" ? renderPdf : renderSvg)(runs, options)] {
            writeFile(path, bytes);
        };
    throw InputError(concat("cannot tell the format of '", path.string(),
                            "': end its name with .png, .pdf, .svg, .csv or .gif"));
}

} // namespace astarscope::ui
