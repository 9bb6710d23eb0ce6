#include "ui/export/figure.h"

#include "ui/common/wording.h"
#include "ui/map/map_picture.h"
#include "ui/plot/epoch_chart.h"
#include "ui/plot/memory_chart.h"

#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace astarscope::ui {
namespace {

// Figures are laid out in units of a 96th of an inch, whatever their format.
constexpr int unitsPerInch = 96;
constexpr double unitsPerMillimetre = unitsPerInch / 25.4;
constexpr double unitsPerPoint = unitsPerInch / 72.0;
constexpr int captionHeight = 20;
constexpr int mapMargin = 10;

class FigurePainter {
public:
    FigurePainter(const FigureRuns& runs, const FigureOptions& options) : m_runs(runs), m_options(options)
    {
        const double width = options.widthMm * unitsPerMillimetre;
        double height = 0;
        for (const Panel panel : {Panel::Map, Panel::Steps, Panel::Epochs, Panel::Loss}) {
            if (options.panel == panel || (options.panel == Panel::All && runs.has(panel)))
                height += m_rows.emplace_back(panel, usualHeightOf(panel, width)).second;
        }
        m_size = QSizeF(width, options.heightMm ? *options.heightMm * unitsPerMillimetre : height).toSize();
        for (auto& row : m_rows)
            row.second *= m_size.height() / height;
        m_font.setPixelSize(width < 400 ? 9 : 11);
        if (runs.onMap)
            m_shader.emplace(*runs.onMap->search());
    }

    QSize size() const { return m_size; }
    double sharpness() const { return 1.0 * m_options.dotsPerInch / unitsPerInch; }

    /// A position also hides what comes after it in the plot of steps.
    void paint(QPaintDevice& device, double scale, std::optional<std::int32_t> position = std::nullopt)
    {
        QCPPainter painter(&device);
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
        painter.setRenderHint(QPainter::LosslessImageRendering); // Or a PDF holds the map as a JPEG.
        painter.scale(scale, scale);
        painter.fillRect(QRect({}, m_size), Qt::white);
        for (const auto& [panel, height] : m_rows) {
            const QSize size(m_size.width(), static_cast<int>(height));
            if (panel == Panel::Map)
                paintMap(painter, size, position.value_or(m_options.step.value_or(Run::cleanupPosition)));
            else
                paintCharts(painter, size, panel, position.value_or(Run::cleanupPosition));
            painter.translate(0, size.height());
        }
    }

    QImage image(std::optional<std::int32_t> position = std::nullopt)
    {
        QImage picture(m_size * sharpness(), QImage::Format_RGB32);
        picture.fill(Qt::white);
        paint(picture, sharpness(), position);
        const int dotsPerMetre = qRound(sharpness() * unitsPerMillimetre * 1000);
        picture.setDotsPerMeterX(dotsPerMetre);
        picture.setDotsPerMeterY(dotsPerMetre);
        return picture;
    }

private:
    int legendHeight() const
    {
        return captionHeight * (m_runs.shading || m_options.layers.field != Field::None ? 2 : 1);
    }

    double usualHeightOf(Panel panel, double width) const
    {
        if (panel != Panel::Map)
            return std::max((m_options.panel == Panel::All || panel == Panel::Loss ? 0.38 : 0.48) * width,
                            panel == Panel::Loss ? 200.0 : 270.0);
        const GridSize size = m_runs.onMap->search()->start().map.size;
        return (width - 2 * mapMargin) * std::clamp(1.0 * size.height / size.width, 0.05, 1.0) +
               captionHeight + legendHeight() + mapMargin;
    }

    void paintMap(QPainter& painter, QSize size, std::int32_t step)
    {
        const Run& run = *m_runs.onMap;
        MapScene scene = MapScene::of(*run.search(), step, m_options.layers);
        scene.shading = m_runs.shading ? *m_runs.shading : m_shader->shade(scene.layers.field, step);
        const QRectF room(mapMargin, captionHeight + mapMargin / 2.0, size.width() - 2 * mapMargin,
                          std::max(1, size.height() - captionHeight - legendHeight() - mapMargin));
        const Placement placement = Placement::fitting(scene.map->size, room, sharpness());
        const QRectF place = placement.rect();
        const bool hasUnknown = paintScene(painter, scene, placement, place, sharpness());

        painter.setFont(m_font);
        painter.setPen(Qt::black);
        const QString caption = (run.origin() ? describeOrigin(*run.origin()) + ": " : QString()) +
                                textOf(run.search()->start().mapName, ", ", scene.map->size, ", after ",
                                       counted(scene.step, "step"));
        painter.drawText(
            QRectF(0, place.top() - captionHeight - mapMargin / 2.0, size.width(), captionHeight),
            Qt::AlignCenter,
            QFontMetrics(m_font).elidedText(caption, Qt::ElideMiddle, size.width() - mapMargin));
        paintLegend(painter, scene, hasUnknown,
                    QRectF(0, place.bottom() + mapMargin / 2.0, size.width(), legendHeight()));
    }

    void paintCharts(QCPPainter& painter, QSize size, Panel panel, std::int32_t uncovered) const
    {
        const Runs trainings = pointersTo(m_runs.trainings);
        const int columns = panel == Panel::Loss ? 2 : 1;
        const ChartLook look{.font = m_font,
                             .lineWidth = m_options.lineWidthPt * unitsPerPoint,
                             .size = {size.width() / columns, size.height()},
                             .sharpness = sharpness()};
        for (int column = 0; column < columns; ++column) {
            QCustomPlot plot;
            if (panel == Panel::Steps)
                buildMemoryChart(plot, pointersTo(m_runs.searches), uncovered, m_options.scales, look);
            else if (panel == Panel::Epochs)
                buildEpochChart(plot, trainings, m_options.scales.logMemory, look);
            else
                (column == 0 ? buildLossChart : buildScoreChart)(plot, trainings, look);
            painter.save();
            painter.translate(column * look.size.width(), 0);
            plot.toPainter(&painter, look.size.width(), look.size.height());
            painter.restore();
        }
    }

    const FigureRuns& m_runs;
    const FigureOptions& m_options;
    std::vector<std::pair<Panel, double>> m_rows; ///< With their heights.
    QSize m_size;
    QFont m_font;
    std::optional<SearchShader> m_shader;
};

void checkRange(double value, Bounds bounds, std::string_view what, std::string_view unit)
{
    const auto [lowest, highest, excludesLowest] = bounds;
    if (std::isnan(value) || value < lowest || value > highest)
        throw InputError(concat("a figure's ", what, " must be from ", lowest, " to ", highest, " ", unit,
                                ", not ", value));
}

} // namespace

void checkFigure(const FigureRuns& runs, const FigureOptions& options)
{
    checkRange(options.widthMm, sideBoundsMm, "width", "mm");
    checkRange(options.heightMm.value_or(options.widthMm), sideBoundsMm, "height", "mm");
    checkRange(options.lineWidthPt, lineWidthBoundsPt, "line width", "pt");
    checkRange(options.dotsPerInch, resolutionBounds, "resolution", "dpi");
    if (!runs.has(Panel::All))
        throw InputError("there is no run to export");
    if (runs.has(*options.panel))
        return;
    if (options.panel == Panel::Map)
        throw InputError("the run holds no search, so there is no map to draw");
    if (options.panel == Panel::Loss && runs.has(Panel::Epochs))
        throw InputError("the training finished no batch, so there is no loss to plot");
    throw InputError(options.panel == Panel::Steps
                         ? "the training kept no search with its memory, so there are no steps to plot"
                         : "a search has no epochs to plot; its plots are steps, map and all");
}

QImage renderImage(const FigureRuns& runs, const FigureOptions& options)
{
    return FigurePainter(runs, options).image();
}

std::string renderPdf(const FigureRuns& runs, const FigureOptions& options)
{
    FigurePainter figure(runs, options);
    QBuffer output;
    output.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&output);
    pdf.setCreator("AstarScope");
    pdf.setResolution(unitsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(figure.size()) / unitsPerMillimetre, QPageSize::Millimeter, {},
                              QPageSize::ExactMatch));
    pdf.setPageMargins({});
    figure.paint(pdf, 1);
    return output.data().toStdString();
}

std::string renderSvg(const FigureRuns& runs, const FigureOptions& options)
{
    FigurePainter figure(runs, options);
    QBuffer output;
    QSvgGenerator svg;
    svg.setOutputDevice(&output);
    svg.setTitle("AstarScope figure");
    svg.setResolution(unitsPerInch);
    svg.setSize(figure.size());
    svg.setViewBox(QRect({}, figure.size()));
    figure.paint(svg, 1);
    return output.data().toStdString();
}

std::vector<QImage> renderFrames(const FigureRuns& runs, const FigureOptions& options)
{
    if (options.panel == Panel::Epochs || options.panel == Panel::Loss || !runs.onMap)
        throw InputError("a GIF animates a search; its plots are map, steps and all");
    FigureOptions forScreen = options;
    forScreen.dotsPerInch = unitsPerInch;
    FigurePainter figure(runs, forScreen);

    // Under a log axis the early steps, where a dense run dies, get more of the time.
    const bool isMapAlone = options.panel == Panel::Map;
    const double pace =
        !isMapAlone && stepAxisOf(pointersTo(runs.searches), options.scales).isLogarithmic ? 3 : 1;
    const std::int32_t last = runs.onMap->forwardSteps();
    const int count = std::clamp(last, 1, 60);
    std::vector<QImage> frames;
    for (int frame = 1; frame < count; ++frame)
        frames.push_back(figure.image(std::max(frame, qRound(last * std::pow(1.0 * frame / count, pace)))));
    frames.push_back(figure.image(Run::cleanupPosition));
    return frames;
}

} // namespace astarscope::ui
