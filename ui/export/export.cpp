#include "ui/export/export.h"

#include "core/base/text.h"
#include "core/planners/comparison/comparison_report.h"
#include "core/profiler/run_csv.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"
#include "ui/export/figure.h"
#include "ui/export/gif.h"

#include <QBuffer>
#include <QRegularExpression>
#include <QStringEncoder>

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

std::string encodePng(QImage image)
{
    image.setText("Software", figureMark);
    QBuffer output;
    if (!image.save(&output, "PNG"))
        throw FileError("cannot encode the figure as a PNG");
    return output.data().toStdString();
}

/// Tables with a user's own text around them are no longer ours.
bool areOnlyTables(const QString& text)
{
    static const QRegularExpression markdown(
        R"(\A\| Planner .*\|\n(\|.*\|\n)+\n\| Minus .*\|\n(\|.*\|\n)+\z)");
    static const QRegularExpression latex(
        R"(\A(\n?\\begin\{tabular\}\{lr+\}\n\\toprule\n(Planner|Minus) .*\n\\midrule\n(.* \\\\\n)*\\bottomrule\n\\end\{tabular\}\n){2}\z)");
    return text.contains(markdown) || text.contains(latex);
}

} // namespace

bool holdsExport(const std::filesystem::path& path)
{
    const std::string start = readFileStart(path, 1 << 16);
    const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
    if (start.starts_with("\x89PNG") || start.starts_with("GIF") || start.starts_with("<?xml"))
        return has(figureMark);
    if (start.starts_with("%PDF")) { // Qt writes its creator in UTF-16.
        const QByteArray creator = QStringEncoder(QStringEncoder::Utf16BE)(u"AstarScope");
        return has("/Creator (\xfe\xff" + creator.toStdString() + ')');
    }
    constexpr std::array headers{"step,allocated_bytes,reserved_bytes,step_peak_bytes,",
                                 "epoch,peak_allocated_bytes,allocated_bytes,reserved_bytes,",
                                 "position,bytes,bytes_per_step,"};
    return std::ranges::any_of(headers, [&](const char* header) { return start.starts_with(header); }) ||
           holdsRows(path) || areOnlyTables(QString::fromStdString(start));
}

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
