#include "ui/export/figure.h"

#include "ui/map/map_picture.h"
#include "ui/plot/epoch_chart.h"
#include "ui/wording.h"

#include <qcustomplot.h>

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace astarscope::ui {
namespace {

// Figures are laid out in units of a 96th of an inch, whatever their format.
constexpr int unitsPerInch = 96;
constexpr double millimetresPerInch = 25.4;
constexpr double unitsPerMillimetre = unitsPerInch / millimetresPerInch;
constexpr int captionHeight = 20;
constexpr int mapMargin = 10;

class FigurePainter {
public:
    FigurePainter(const Figure& figure, const FigureOptions& options) : m_figure(figure), m_options(options)
    {
        const double width = options.widthMm * unitsPerMillimetre;
        const double plotHeight = figure.runs.empty() ? 0 : std::max(0.48 * width, 290.0);
        double mapHeight = 0;
        if (figure.search) {
            const GridSize size = figure.search->start().map.size;
            mapHeight = (width - 2 * mapMargin) * std::clamp(1.0 * size.height / size.width, 0.05, 1.0) +
                        2 * captionHeight + mapMargin;
        }
        const double height =
            options.heightMm ? *options.heightMm * unitsPerMillimetre : mapHeight + plotHeight;
        m_size = QSizeF(width, height).toSize();
        m_mapHeight = qRound(height * mapHeight / (mapHeight + plotHeight));
        m_font.setPixelSize(width < 400 ? 9 : 11);
    }

    QSize size() const { return m_size; }
    double sharpness() const { return 1.0 * m_options.dotsPerInch / unitsPerInch; }

    void paint(QPaintDevice& device, double scale) const
    {
        QCPPainter painter(&device);
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
        painter.setRenderHint(QPainter::LosslessImageRendering); // Or a PDF holds the map as a JPEG.
        painter.scale(scale, scale);
        painter.fillRect(QRect({}, m_size), Qt::white);
        if (m_figure.search)
            paintMap(painter, *m_figure.search);
        if (m_figure.runs.empty())
            return;
        const QSize plotSize(m_size.width(), m_size.height() - m_mapHeight);
        QCustomPlot plot;
        const ChartLook look{.font = m_font, .size = plotSize, .sharpness = sharpness()};
        if (hasTraining(m_figure.runs))
            buildEpochChart(plot, m_figure.runs, m_options.scales.logMemory, look);
        else
            buildMemoryChart(plot, m_figure.runs, Run::cleanupPosition, m_options.scales, look);
        painter.translate(0, m_mapHeight);
        plot.toPainter(&painter, plotSize.width(), plotSize.height());
    }

private:
    void paintMap(QPainter& painter, const SearchReplay& search) const
    {
        const MapPicture picture = MapPicture::of(search, search.steps());
        const QRectF room(mapMargin, captionHeight + mapMargin / 2.0, m_size.width() - 2 * mapMargin,
                          m_mapHeight - 2 * captionHeight - mapMargin);
        const QRectF place = picture.fit(room, sharpness());
        picture.paint(painter, place, sharpness());

        painter.setFont(m_font);
        painter.setPen(Qt::black);
        const QString caption = words(search.start().mapName, ", ", picture.map->size, ", after ",
                                      counted(search.steps(), "step"));
        painter.drawText(
            QRectF(0, place.top() - captionHeight - mapMargin / 2.0, m_size.width(), captionHeight),
            Qt::AlignCenter,
            QFontMetrics(m_font).elidedText(caption, Qt::ElideMiddle, m_size.width() - mapMargin));
        picture.paintLegend(painter,
                            QRectF(0, place.bottom() + mapMargin / 2.0, m_size.width(), captionHeight));
    }

    const Figure& m_figure;
    const FigureOptions& m_options;
    QSize m_size;
    int m_mapHeight = 0;
    QFont m_font;
};

void checkSize(const FigureOptions& options)
{
    for (const double side : {options.widthMm, options.heightMm.value_or(options.widthMm)}) {
        if (std::isnan(side) || side < 40 || side > 600)
            throw InputError(concat("a figure's sides must be from 40 to 600 mm, not ", side));
    }
    if (options.dotsPerInch < 48 || options.dotsPerInch > 600)
        throw InputError(
            concat("a figure's resolution must be from 48 to 600 dpi, not ", options.dotsPerInch));
}

void writePng(const FigurePainter& figure, QIODevice& output)
{
    QImage image(figure.size() * figure.sharpness(), QImage::Format_RGB32);
    image.fill(Qt::white);
    figure.paint(image, figure.sharpness());
    const int dotsPerMetre = qRound(figure.sharpness() * unitsPerMillimetre * 1000);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    if (!image.save(&output, "PNG"))
        throw FileError("cannot encode the figure as a PNG");
}

void writePdf(const FigurePainter& figure, QIODevice& output)
{
    QPdfWriter pdf(&output);
    pdf.setCreator("AstarScope");
    pdf.setResolution(unitsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(figure.size()) / unitsPerMillimetre, QPageSize::Millimeter, {},
                              QPageSize::ExactMatch));
    pdf.setPageMargins({});
    figure.paint(pdf, 1);
}

void writeSvg(const FigurePainter& figure, QIODevice& output)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&output);
    svg.setTitle("AstarScope figure");
    svg.setResolution(unitsPerInch);
    svg.setSize(figure.size());
    svg.setViewBox(QRect({}, figure.size()));
    figure.paint(svg, 1);
}

} // namespace

std::string renderFigure(const Figure& figure, FigureFormat format, const FigureOptions& options)
{
    checkSize(options);
    QBuffer output;
    output.open(QIODevice::WriteOnly);
    const auto write = format == FigureFormat::Png   ? writePng
                       : format == FigureFormat::Pdf ? writePdf
                                                     : writeSvg;
    write(FigurePainter(figure, options), output);
    return output.data().toStdString();
}

} // namespace astarscope::ui
