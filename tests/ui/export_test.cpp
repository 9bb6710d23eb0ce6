#include "core/device/devices.h"
#include "core/memory/size_rules.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/export/export.h"
#include "ui/export/figure.h"
#include "ui/plot/charts/step_series.h"

#include <QImageReader>
#include <QXmlStreamReader>

#include <numeric>

namespace astarscope::test {
namespace {

ui::NamedRun runOf(Engine engine, const std::string& mapName)
{
    SearchJob job = roomsJob({120, 80}, engine);
    job.search.mapName = mapName;
    return {std::make_shared<Run>(record(job, *openCpu(), 4 * mebibyte).run)};
}

bool hasColour(const QImage& image, QRgb colour)
{
    return countPixels(image, colour) > 0;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;
    ui::NamedRuns m_runs{runOf(Engine::Dense, "<b>&\1.png"), runOf(Engine::Sparse, "<b>&\1.png")};

    QString exportTo(const std::string& name, const ui::FigureOptions& options = {})
    {
        ui::exportFigure(ui::FigureRuns::of(m_runs), m_folder / name, options);
        return (m_folder / name).c_str();
    }

private slots:
    void aPngIsWhiteAndAsWideAsAsked()
    {
        const QImage image(exportTo("plot.png", {.widthMm = 89}));
        VERIFY_AT_MOST(std::abs(image.width() * 1000.0 / image.dotsPerMeterX() - 89), 0.2);
        QCOMPARE(image.pixelColor(0, 0), QColor(Qt::white));
        QVERIFY(hasColour(image, light.failure));
        QVERIFY(hasColour(image, light.ofRun(1).rgb()));
        QVERIFY(!hasColour(image, light.history));
        QVERIFY(hasColour(QImage(exportTo("all.png", {.plot = "all"})), light.history));
    }

    void anSvgIsLabelledAndKeepsNamesAsText()
    {
        exportTo("all.svg", {.plot = "all"});
        QXmlStreamReader reader(QByteArray::fromStdString(m_folder.read("all.svg")));
        QString text;
        while (!reader.atEnd())
            text += reader.readNext() == QXmlStreamReader::Characters ? reader.text().trimmed().toString()
                                                                      : QString();
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        for (const char* label : {"<b>& .png", "Host memory (MiB)", "budget 4 MiB", "Dense: out of memory",
                                  "Sparse: peak", "reserved", "backward", "published code"})
            VERIFY_CONTAINS(text, label);
    }

    void aPdfEmbedsItsFont()
    {
        exportTo("plot.pdf");
        QVERIFY(m_folder.read("plot.pdf").find("/FontFile2") != std::string::npos);
    }

    void aGifShowsTheSearchGrow()
    {
        QImageReader frames(exportTo("map.gif", {.plot = "map"}));
        QCOMPARE(frames.imageCount(), 60);
        const QImage first = frames.read();
        QVERIFY(hasColour(first, light.frontier));
        QVERIFY(!hasColour(first, light.failure));
        QVERIFY(countPixels(frames.read(), light.history) > countPixels(first, light.history));
    }

    void aGifKeepsTheHueOfEverySmallMark()
    {
        const ui::FigureRuns runs = ui::FigureRuns::of(m_runs);
        const std::vector<QImage> drawn = ui::Figure(runs, {.plot = "all", .dotsPerInch = 96}).frames({});
        QImageReader frames(exportTo("all.gif", {.plot = "all"}));
        for (std::size_t index = 0; index < drawn.size(); ++index) {
            const QImage frame = frames.read().convertToFormat(QImage::Format_RGB32);
            if (index != 0 && index + 1 != drawn.size())
                continue;
            const auto distance = [](int a, int b) { return std::abs(a - b); };
            const int worst = std::transform_reduce(
                frame.constBits(), frame.constBits() + frame.sizeInBytes(), drawn[index].constBits(), 0,
                [](int a, int b) { return std::max(a, b); }, distance);
            VERIFY_AT_MOST(worst, 48);
            QCOMPARE(hasColour(frame, light.failure), index != 0);
        }
    }

    void theLineWidthTheStepAndTheFieldAreAsAsked()
    {
        const auto pixelsOfLine = [&](double points) {
            return countPixels(QImage(exportTo("line.png", {.lineWidthPt = points})), light.ofRun(1));
        };
        QVERIFY(pixelsOfLine(3) > 2 * pixelsOfLine(1));
        const auto pixelsOfHistory = [&](ui::Field field, std::int32_t step) {
            return countPixels(
                QImage(exportTo("map.png", {.plot = "map", .layers = {.field = field}, .step = step})),
                light.history);
        };
        QVERIFY(pixelsOfHistory(ui::Field::None, 1000) > 5 * pixelsOfHistory(ui::Field::None, 100));
        QCOMPARE(pixelsOfHistory(ui::Field::G, 1000), 0);
    }

    void refusesWhatItCannotDraw()
    {
        VERIFY_CONTAINS(messageOf<InputError>([&] { exportTo("a.png", {.plot = "epochs"}); }), "no epochs");
        VERIFY_CONTAINS(messageOf<InputError>([&] { exportTo("a.png", {.lineWidthPt = 0}); }), "line width");
        VERIFY_CONTAINS(messageOf<InputError>([&] { ui::FigureRuns::of(m_runs, 3); }), "epoch 3");
        VERIFY_CONTAINS(messageOf<InputError>([&] { exportTo("a.png", {.widthMm = 1e9}); }), "600 mm");
        QVERIFY(!exists(m_folder / "a.png"));
    }

    void reducingALongSeriesKeepsItsPeaks()
    {
        MemoryTimeline memory;
        memory.append(0, {.action = MemoryAction::AcquireSegment, .bytes = gibibyte});
        for (std::int32_t position = 1; position <= 200'000; ++position) {
            for (const MemoryAction action : {MemoryAction::Allocate, MemoryAction::Free})
                memory.append(position,
                              {.action = action, .bytes = position == 123'457 ? gibibyte : position % 1000});
        }
        for (const bool isLogarithmic : {false, true}) {
            const auto kept = ui::reduceForPlot(memory, {1, 200'000, isLogarithmic}, 300, 200'000);
            VERIFY_AT_MOST(kept.size(), 4 * 300 + 2);
            QVERIFY(std::any_of(kept.begin(), kept.end(),
                                [](const MemorySample& sample) { return sample.peakAllocated == gibibyte; }));
            QCOMPARE(kept.back().position, 200'000);
        }
    }
};

static const bool registered = registerSuite<ExportTest>();

} // namespace astarscope::test

#include "export_test.moc"
