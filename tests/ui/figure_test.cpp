#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/jobs/comparison_job.h"
#include "core/maps/endpoints.h"
#include "core/maps/generator.h"
#include "core/memory/size_rules.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "ui/export/figure.h"
#include "ui/model/inputs/bundled.h"

#include <cmath>

namespace astarscope::test {
namespace {

ui::NamedRun searchOf(Engine engine, std::int64_t budget, double gRatio)
{
    SearchJob job = roomsJob({160, 80}, engine);
    job.search.options.gRatio = gRatio;
    return {std::make_shared<Run>(record(job, *openCpu(), budget).run)};
}

/// Twelve epochs, or fewer if what it retains runs it out of memory.
ui::NamedRun trainingOf(int seed, std::int64_t retainedPerEpoch)
{
    constexpr std::int64_t budget = 512 * mebibyte;
    const auto run = std::make_shared<Run>();
    run->append(RunStart{.budget = budget});
    run->append(TrainingStart{.epochs = 12, .settings = {{"seed", toText(seed)}}});
    for (int epoch = 1; epoch <= 12; ++epoch) {
        const std::int64_t held = 4 * mebibyte + epoch * retainedPerEpoch;
        const std::int64_t peak = held + (20 + 9 * seed) * mebibyte;
        if (peak > budget) {
            run->append(OomEvent{.report = {.stamp = {.epoch = epoch}, .budget = budget}});
            break;
        }
        const double loss = 0.2 / (epoch + seed) + 0.01 * std::sin(epoch * seed);
        const double score = 60 - 200 * loss;
        run->append(BatchEnd{epoch, 1, 1, loss, peak, held, peak});
        run->append(EpochEnd{epoch, loss, 1.1 * loss, score + 9, score - 7, score, 1, peak, held,
                             peak + 8 * mebibyte});
    }
    run->append(RunEnd{run->oom() ? Outcome::OutOfMemory : Outcome::Done});
    return {run};
}

QString wordsOf(const ui::Figure& figure)
{
    QStringList texts;
    for (const ui::TextBox& box : figure.texts())
        texts << box.text;
    return texts.join('|');
}

/// Empty unless some text lies on a line or a mark of the chart.
QString textOnACurve(const ui::ChartLayout& chart)
{
    for (const ui::Curve& curve : chart.curves) {
        for (qsizetype index = 0; index < curve.points.size(); ++index) {
            const bool isLine = index > 0 && curve.stroke.style != Qt::NoPen;
            const QLineF piece(curve.points[isLine ? index - 1 : index], curve.points[index]);
            const double radius = isLine ? 0.5 : 3;
            for (int along = 0; along <= piece.length(); ++along) {
                for (const ui::TextBox& box : chart.texts) {
                    if (box.rect.adjusted(-radius, -radius, radius, radius)
                            .contains(piece.pointAt(along / std::max(piece.length(), 1.0))))
                        return box.text;
                }
            }
        }
    }
    return {};
}

void verifyLabelsAreClear(const ui::Figure& figure)
{
    const std::vector<ui::TextBox>& texts = figure.texts();
    for (auto box = texts.begin(); box != texts.end(); ++box) {
        QVERIFY2(QRectF({}, figure.size()).contains(box->rect), qPrintable(box->text));
        for (auto other = texts.begin(); other != box; ++other)
            QVERIFY2(!other->rect.intersects(box->rect), qPrintable(other->text + " meets " + box->text));
    }
    for (const ui::Figure::PlacedChart& chart : figure.charts()) {
        QCOMPARE(textOnACurve(chart.layout), "");
        VERIFY_AT_MOST(chart.layout.legendHeight, chart.layout.look.size.height() / 8.0);
    }
}

} // namespace

class FigureTest : public QObject {
    Q_OBJECT

    const ui::NamedRuns m_searches{
        searchOf(Engine::Dense, 16 * mebibyte, 0.5), searchOf(Engine::Sparse, 16 * mebibyte, 0.5),
        searchOf(Engine::Sparse, 16 * mebibyte, 0.2), searchOf(Engine::Sparse, 16 * mebibyte, 1)};
    const ui::NamedRuns m_trainings{trainingOf(1, 53 * mebibyte), trainingOf(2, 0), trainingOf(3, 0),
                                    trainingOf(4, 0)};

    ui::FigureRuns denseAndSparse() const { return ui::FigureRuns::of({m_searches[0], m_searches[1]}); }

private slots:
    void noLabelOverlapsOrIsClipped_data()
    {
        QTest::addColumn<QString>("plot");
        QTest::addColumn<double>("width");
        QTest::addColumn<int>("count");
        for (const char* plot : {"steps", "map", "all", "epochs", "loss"}) {
            for (const int width : {89, 183}) {
                for (int count = 1; count <= 4; ++count)
                    QTest::addRow("%s of %d at %d mm", plot, count, width) << plot << 1.0 * width << count;
            }
        }
    }

    void noLabelOverlapsOrIsClipped()
    {
        QFETCH(QString, plot);
        QFETCH(double, width);
        QFETCH(int, count);
        const ui::NamedRuns& all = plot == "epochs" || plot == "loss" ? m_trainings : m_searches;
        ui::NamedRuns chosen(all.begin(), all.begin() + count);
        const std::array names{"Neural A*", "Ours", "Weighted A*", "Dijkstra"};
        for (int index = 0; index < count; ++index)
            chosen[index].name = names.at(index);
        const ui::FigureRuns runs = ui::FigureRuns::of(chosen);
        const ui::Figure figure(runs, {.plot = plot.toStdString(),
                                       .title = "A title",
                                       .widthMm = width,
                                       .layers = {.field = ui::Field::Gradient}});

        verifyLabelsAreClear(figure);
        for (int index = 0; index < count && (count > 1 || plot == "steps"); ++index)
            VERIFY_CONTAINS(wordsOf(figure), names.at(index));
    }

    void noLabelOfAComparisonOverlapsOrIsClipped()
    {
        const auto examples = std::make_shared<std::vector<Example>>();
        for (int seed = 0; seed < 2; ++seed) {
            const OccupancyMap map = generateMap(MapKind::Rooms, {48, 32}, seed);
            examples->push_back({"rooms", map, defaultEndpoints(map).goal});
        }
        ComparisonJob job{.examples = examples, .weightedRatios = {0.45, 0.4, 0.3, 0.2, 0.1, 0}};
        const auto guide = std::make_shared<const Model>(ui::bundledModel(ui::guideResource)->model);
        const auto device = openCpu();
        for (const char* name : {"Ours", "Neural A*", "Ours, again", "An ablation"}) {
            job.models.push_back({name, job.models.size() % 2 == 0
                                            ? guide
                                            : std::make_shared<const Model>(
                                                  Model({EncoderKind::Cnn, {32}}, job.models.size()))});
            CachingAllocator allocator(*device, gibibyte);
            const ui::FigureRuns runs{
                .comparison = std::make_shared<const Comparison>(*runComparison(job, *device, allocator))};
            for (const double width : {89, 183}) {
                const ui::Figure figure(runs, {.plot = "planners", .title = "A title", .widthMm = width});
                verifyLabelsAreClear(figure);
                for (const ComparedModel& model : job.models)
                    VERIFY_CONTAINS(wordsOf(figure), model.name.c_str());
            }
        }
    }

    void stepsAreLogarithmicOnlyIfAskedOrIfMemoryIs()
    {
        const ui::FigureRuns runs = denseAndSparse();
        const auto axisWith = [&](const ui::PlotScales& scales) {
            return ui::Figure(runs, {.plot = "steps", .scales = scales}).charts().front().layout.x;
        };
        QVERIFY(!axisWith({}).isLogarithmic);
        QVERIFY(axisWith({}).breakAt > m_searches[0].run->lastPosition());
        QVERIFY(!axisWith({.logSteps = false}).breakAt);
        QVERIFY(axisWith({.logSteps = true}).isLogarithmic);
        QVERIFY(axisWith({.logMemory = true}).isLogarithmic);
    }

    void aSharedBudgetIsNamedOnce()
    {
        const ui::FigureRuns runs = ui::FigureRuns::of(m_searches);
        QCOMPARE(wordsOf(ui::Figure(runs, {.plot = "steps"})).count("budget"), 1);
    }

    void theSeriesTheLimitsAndTheFontAreAsAsked()
    {
        const ui::FigureRuns runs = denseAndSparse();
        const ui::Figure figure(runs, {.plot = "steps",
                                       .series = {"allocated"},
                                       .fontSizePt = 12,
                                       .scales = {.xMin = 50, .xMax = 200, .yMax = 8.0 * mebibyte}});
        const ui::ChartLayout& chart = figure.charts().front().layout;
        QCOMPARE(chart.curves.size(), 2U);
        QCOMPARE(chart.x.first, 50);
        QCOMPARE(chart.x.last, 200);
        QCOMPARE(chart.y.last, 8 * mebibyte);
        QCOMPARE(chart.look.font.pixelSize(), 16);
        for (const ui::Curve& curve : chart.curves)
            QVERIFY(QRectF(chart.frame)
                        .adjusted(-1, -1, 1, 1)
                        .contains(curve.points.boundingRect().adjusted(0, 0, 0.1, 0.1)));
    }

    void severalMapsStandInOneRow()
    {
        const ui::FigureRuns runs = ui::FigureRuns::of(m_searches);
        const ui::Figure figure(runs, {.plot = "map"});
        QCOMPARE(wordsOf(figure).count(" steps"), 4);
        QCOMPARE(figure.texts()[6].rect.top(), figure.texts()[0].rect.top());
    }

    void aPlotWithoutDataSaysSo()
    {
        const auto run = std::make_shared<Run>();
        run->append(RunStart{.budget = gibibyte});
        run->append(TrainingStart{});
        const ui::FigureRuns runs = ui::FigureRuns::of({{run}});
        QCOMPARE(wordsOf(ui::Figure(runs, {.plot = "epochs"})), "Memory appears here after the first batch.");
    }

    void namesWhatCannotBeMet()
    {
        const ui::FigureRuns runs = denseAndSparse();
        const auto refusalOf = [&](const ui::FigureOptions& options) {
            return messageOf<InputError>([&] { ui::Figure(runs, options); });
        };
        VERIFY_CONTAINS(refusalOf({.plot = "steps", .series = {"hmean"}}), "it has allocated");
        VERIFY_CONTAINS(refusalOf({.plot = "steps", .scales = {.xMin = 9, .xMax = 3}}), "must end above 9");
        VERIFY_CONTAINS(refusalOf({.plot = "steps", .scales = {.yMax = 300}}), "like 300MiB");
        VERIFY_CONTAINS(refusalOf({.plot = "steps", .widthMm = 40, .heightMm = 40, .fontSizePt = 24}),
                        "too small");
    }
};

static const bool registered = registerSuite<FigureTest>();

} // namespace astarscope::test

#include "figure_test.moc"
