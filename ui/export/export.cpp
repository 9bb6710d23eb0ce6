#include "ui/export/export.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/runs/comparison_report.h"
#include "core/runs/run_csv.h"
#include "core/storage/output_file.h"
#include "ui/export/figure.h"
#include "ui/export/gif.h"

#include <QBuffer>

namespace astarscope::ui {
namespace {

void writeCsv(const FigureRuns& runs, const std::filesystem::path& path, const FigureOptions& options)
{
    checkFigure(runs, options);
    if (options.plot == "map")
        throw InputError("a CSV holds memory, not the map; export the map as PNG, PDF, SVG or GIF");
    if (options.plot == "segments")
        throw InputError("a CSV holds memory by line, not the segments; export those as PNG, PDF or SVG");
    if (options.plot == "lines" || (options.plot == "all" && !runs.profiles.empty()))
        writeLinesCsv(path, pointersTo(runs.profiles));
    else if (options.plot != "steps" && runs.comparison)
        writeFile(path, rowsOf(*runs.comparison));
    else if (options.plot != "steps" && !runs.trainings.empty())
        writeEpochsCsv(path, pointersTo(runs.trainings));
    else
        writeStepsCsv(path, pointersTo(runs.searches));
}

std::string tablesOf(const FigureRuns& runs, TableFormat format)
{
    if (!runs.comparison)
        throw InputError("only a comparison has a table for Markdown or LaTeX");
    return concat(written(tableOf(*runs.comparison), format), "\n",
                  written(differencesOf(*runs.comparison), format));
}

std::string animate(const FigureRuns& runs, FigureOptions options, const TaskLink& link)
{
    checkFigure(runs, options);
    if (!canBeAnimated(runs, options.plot))
        throw InputError("a GIF animates a search; its plots are map, steps, lines and all");
    options.dotsPerInch = 96;
    return encodeGif(Figure(runs, options).frames(link), link);
}

std::string encodePng(const QImage& image)
{
    QBuffer output;
    if (!image.save(&output, "PNG"))
        throw FileError("cannot encode the figure as a PNG");
    return output.data().toStdString();
}

} // namespace

bool canBeAnimated(const FigureRuns& runs, const std::string& plot)
{
    return runs.mainMap && (plot == "map" || plot == "steps" || plot == "lines" || plot == "all");
}

void exportFigure(const FigureRuns& runs, const std::filesystem::path& path, FigureOptions options,
                  const TaskLink& link)
{
    const std::string extension = extensionOf(path);
    if (options.plot.empty())
        options.plot = extension == ".gif" ? "map" : runs.usualPlot();
    if (extension == ".csv")
        return writeCsv(runs, path, options);
    std::string bytes;
    if (extension == ".gif")
        bytes = animate(runs, options, link);
    else if (extension == ".png")
        bytes = encodePng(Figure(runs, options).image(link));
    else if (extension == ".pdf")
        bytes = Figure(runs, options).pdf(link);
    else if (extension == ".svg")
        bytes = Figure(runs, options).svg(link);
    else if (extension == ".md" || extension == ".tex")
        bytes = tablesOf(runs, extension == ".md" ? TableFormat::Markdown : TableFormat::Latex);
    else
        throw InputError(concat("cannot tell the format of '", path.string(),
                                "': end its name with .png, .pdf, .svg, .csv",
                                runs.comparison ? ", .md or .tex" : " or .gif"));
    link.throwIfStopped();
    writeFile(path, bytes);
}

} // namespace astarscope::ui
