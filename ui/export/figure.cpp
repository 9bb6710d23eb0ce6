#include "ui/export/figure.h"

#include "ui/common/wording.h"
#include "ui/plot/charts/chart_kinds.h"
#include "ui/plot/plot_painter.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QPicture>
#include <QSvgGenerator>

namespace astarscope::ui {
namespace {

constexpr int unitsPerInch = 96;
constexpr double unitsPerMillimetre = unitsPerInch / 25.4;
constexpr double unitsPerPoint = unitsPerInch / 72.0;

QFont fontOf(const FigureOptions& options)
{
    QFont font("Helvetica"); // As journals ask; the system has a face like it.
    font.setStyleHint(QFont::SansSerif);
    // Hinted text would be wider at one resolution than at another.
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setPixelSize(qRound(options.fontSizePt.value_or(options.widthMm < 120 ? 7.2 : 8) * unitsPerPoint));
    return font;
}

} // namespace

Figure::Figure(const FigureRuns& runs, FigureOptions options) : m_runs(runs), m_options(std::move(options))
{
    checkFigure(runs, m_options);
    m_font = fontOf(m_options);
    m_titleHeight = m_options.title.empty() ? 0 : sizeOfText("0", m_font).height() + 6;
    chooseRows();
    layOut(std::nullopt);
}

void Figure::chooseRows()
{
    const double width = m_options.widthMm * unitsPerMillimetre;
    const bool isAll = m_options.plot == "all";
    if (m_runs.mainMap && (isAll || m_options.plot == "map"))
        m_rows.push_back({{}, m_maps.emplace(m_runs, m_options, m_font).usualHeight(width)});
    const double chartHeight = std::max((isAll ? 0.33 : 0.42) * width, 23.0 * m_font.pixelSize());
    for (const ChartKind* kind : m_runs.chartsOf(m_options.plot)) {
        const auto isChosen = [&](const std::string& key) { return m_options.series.contains(key); };
        if (!m_options.series.empty() && std::ranges::none_of(kind->series, isChosen))
            continue;
        const bool fitsBeside = !m_rows.empty() && !m_rows.back().charts.empty() &&
                                m_rows.back().charts.back()->plot == kind->plot &&
                                width > 45 * m_font.pixelSize();
        if (!fitsBeside)
            m_rows.push_back({{}, chartHeight});
        m_rows.back().charts.push_back(kind);
    }

    double height = 0;
    for (const Row& row : m_rows)
        height += row.height;
    m_size =
        QSizeF(width, m_options.heightMm ? *m_options.heightMm * unitsPerMillimetre : height + m_titleHeight)
            .toSize();
    for (Row& row : m_rows)
        row.height *= (m_size.height() - m_titleHeight) / height;
}

void Figure::layOut(std::optional<std::int32_t> position)
{
    m_charts.clear();
    m_texts.clear();
    if (const QString title = fittedText(textOf(m_options.title), m_font, m_size.width() - 8);
        !title.isEmpty()) {
        const QSizeF size = sizeOfText(title, m_font);
        m_texts.push_back(
            {title, {QPointF((m_size.width() - size.width()) / 2, 4), size}, lightColours.text});
    }
    double top = m_titleHeight;
    for (const Row& row : m_rows) {
        if (row.charts.empty()) {
            m_maps->layOut({0, top, 1.0 * m_size.width(), row.height},
                           position.value_or(m_options.step.value_or(Run::cleanupPosition)), sharpness());
            m_texts.insert(m_texts.end(), m_maps->texts().begin(), m_maps->texts().end());
        }
        QRect room(0, static_cast<int>(top),
                   m_size.width() / std::max(1, static_cast<int>(row.charts.size())),
                   static_cast<int>(row.height));
        for (const ChartKind* kind : row.charts) {
            m_charts.push_back(layOutChart(*kind, room, position.value_or(Run::cleanupPosition)));
            for (TextBox text : m_charts.back().layout.texts) {
                text.rect.translate(room.topLeft());
                m_texts.push_back(text);
            }
            room.translate(room.width(), 0);
        }
        top += row.height;
    }
}

Figure::PlacedChart Figure::layOutChart(const ChartKind& kind, const QRect& room,
                                        std::int32_t uncovered) const
{
    const ChartLook look{
        .font = m_font, .lineWidth = m_options.lineWidthPt * unitsPerPoint, .size = room.size()};
    PlotScales scales = m_options.scales;
    if (!m_charts.empty())
        scales.yMin = scales.yMax = std::nullopt;
    if (kind.along != m_runs.chartsOf(m_options.plot).front()->along)
        scales.xMin = scales.xMax = std::nullopt;
    if (kind.showsMemory && scales.yMax.value_or(1024) < 1024)
        throw InputError(concat("memory is in bytes, so give the y axis's limit with its unit, like ",
                                *scales.yMax, "MiB"));

    Chart chart = kind.build({.runs = m_runs.runsOf(kind),
                              .look = look,
                              .scales = scales,
                              .series = m_options.series,
                              .uncovered = uncovered,
                              .cursor = m_options.step.value_or(Run::cleanupPosition),
                              .comparison = m_runs.comparison.get()});
    const bool hasCurves = !chart.curves.empty();
    PlacedChart placed{ui::layOut(std::move(chart), look), room.topLeft()};
    if (hasCurves && placed.layout.frame.isEmpty())
        throw InputError("the figure is too small for its text; make it larger, or the font smaller");
    return placed;
}

void Figure::paint(QPaintDevice& device, double scale, const TaskLink& link) const
{
    // QCustomPlot is a widget. The UI thread only records what it would draw, which takes a millisecond.
    std::vector<QPicture> plots(m_charts.size());
    for (std::size_t index = 0; index < plots.size(); ++index)
        link.call(
            [&] { PlotPainter().paint(plots[index], m_charts[index].layout, PlotPainter::Medium::Paper); });

    QPainter painter(&device);
    painter.setRenderHint(QPainter::LosslessImageRendering); // Or a PDF holds the map as a JPEG.
    painter.scale(scale, scale);
    painter.fillRect(QRect({}, m_size), Qt::white);
    if (m_maps)
        m_maps->paint(painter);
    for (std::size_t index = 0; index < plots.size(); ++index) {
        painter.save();
        painter.translate(m_charts[index].corner);
        // A recording is scaled from the screen's resolution to the device's, which is not wanted.
        painter.scale(1.0 * plots[index].logicalDpiX() / device.logicalDpiX(),
                      1.0 * plots[index].logicalDpiY() / device.logicalDpiY());
        painter.drawPicture(0, 0, plots[index]);
        painter.restore();
    }
    paintTexts(painter, m_texts, m_font);
    link.throwIfStopped();
}

double Figure::sharpness() const
{
    return 1.0 * m_options.dotsPerInch / unitsPerInch;
}

QImage Figure::image(const TaskLink& link) const
{
    QImage picture(m_size * sharpness(), QImage::Format_RGB32);
    if (picture.isNull())
        throw InputError("the picture is too large for this machine's memory; lower its resolution");
    picture.fill(Qt::white);
    paint(picture, sharpness(), link);
    const int dotsPerMetre = qRound(sharpness() * unitsPerMillimetre * 1000);
    picture.setDotsPerMeterX(dotsPerMetre);
    picture.setDotsPerMeterY(dotsPerMetre);
    return picture;
}

std::string Figure::pdf(const TaskLink& link) const
{
    QBuffer output;
    output.open(QIODevice::WriteOnly);
    QPdfWriter writer(&output);
    writer.setCreator("AstarScope");
    writer.setResolution(unitsPerInch);
    writer.setPageSize(
        QPageSize(QSizeF(m_size) / unitsPerMillimetre, QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paint(writer, 1, link);
    return output.data().toStdString();
}

std::string Figure::svg(const TaskLink& link) const
{
    QBuffer output;
    QSvgGenerator generator;
    generator.setOutputDevice(&output);
    generator.setTitle(figureMark);
    generator.setResolution(unitsPerInch);
    generator.setSize(m_size);
    generator.setViewBox(QRect({}, m_size));
    paint(generator, 1, link);
    return output.data().toStdString();
}

std::vector<QImage> Figure::frames(const TaskLink& link)
{
    std::int32_t last = 0;
    for (const NamedRun& each : m_runs.searches)
        last = std::max(last, each.run->forwardSteps());
    // The cursor keeps an even pace along the axis, so the early steps, where a dense run dies, get their
    // time.
    const Axis axis = m_options.plot == "map"
                          ? Axis()
                          : stepAxisOf(pointersTo(m_runs.searches),
                                       {m_options.scales.logSteps, m_options.scales.logMemory});
    const int count = std::clamp(last, 1, 60);
    std::vector<QImage> pictures;
    for (int frame = 1; frame <= count; ++frame) {
        layOut(frame == count ? Run::cleanupPosition
                              : std::max(frame, qRound(axis.at(axis.fractionOf(last) * frame / count))));
        pictures.push_back(image(link));
    }
    return pictures;
}

} // namespace astarscope::ui
