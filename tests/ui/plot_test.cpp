#include "core/device/devices.h"
#include "core/formats/map_file.h"
#include "core/memory/size_rules.h"
#include "core/records/run_writer.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/export/export.h"
#include "ui/map/map_view.h"
#include "ui/plot/views/step_plot.h"

#include <QClipboard>
#include <QImageReader>

namespace astarscope::test {

class PlotTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    /// Runs the dense engine on a sample map until it is out of 64 MiB, and returns the plot.
    static ui::StepPlot* runOutOfMemory(WindowDriver& user)
    {
        user.workbench().settings.set({.engines = ui::Engines::Dense, .budget = 64 * mebibyte});
        return user.open(sourcePath("maps/rooms.png")) ? user.find<ui::StepPlot>() : nullptr;
    }

    static QPointF placeOf(ui::StepPlot* plot, double step)
    {
        plot->grab();
        return {plot->pixelOf({step, 1}).x(), plot->height() / 2.0};
    }

private slots:
    void init() { standin::reset({.driverVersion = 0}); }

    void oneCursorJoinsPlotMapAndStatistics()
    {
        WindowDriver user;
        ui::StepPlot* const plot = runOutOfMemory(user);
        const int exploredAtEnd = countPixels(user.map(), light.history);
        QTest::mouseClick(plot, Qt::LeftButton, {}, placeOf(plot, 100).toPoint());

        QCOMPARE(user.session().cursor(), 100);
        QTRY_COMPARE(user.summary("saved steps"), "30.5 MiB");
        QVERIFY(countPixels(user.map(), light.history) < exploredAtEnd);
        drag(plot, placeOf(plot, 100), placeOf(plot, 60));
        QCOMPARE(user.session().cursor(), 60);
        hover(plot, placeOf(plot, 20));
        VERIFY_CONTAINS(user.label("readout"), "Step 20: 8.");
    }

    void aRangeGivesItsChangeAndItsSlope()
    {
        WindowDriver user;
        ui::StepPlot* const plot = runOutOfMemory(user);
        const QImage before = plot->grab().toImage();
        drag(plot, placeOf(plot, 120), placeOf(plot, 20));
        QCOMPARE(user.label("readout"), "Steps 20 to 120: +30.5 MiB, +313 KiB a step");
        QVERIFY(plot->grab().toImage() != before);
        user.press(Qt::Key_Home);
        QTest::keyClick(plot, Qt::Key_BracketLeft);
        VERIFY_CONTAINS(user.label("readout"), "Steps 0 to 120");
    }

    void zoomsFollowsAndPans()
    {
        WindowDriver user;
        ui::StepPlot* const plot = runOutOfMemory(user);
        const double whole = plot->axis().last;
        turnWheel(plot, placeOf(plot, 50), 4);
        const ui::Axis zoomed = plot->axis();
        QVERIFY(zoomed.contains(50));
        QVERIFY(zoomed.last - zoomed.first < whole / 3.9);
        QVERIFY(!plot->isFollowing());
        user.press(Qt::Key_Left);
        QCOMPARE(plot->axis().first, zoomed.first);
        drag(plot, placeOf(plot, 60), placeOf(plot, 50), Qt::RightButton);
        VERIFY_AT_MOST(std::abs(plot->axis().first - zoomed.first - 10), 0.2);

        user.click("Follow");
        QVERIFY(plot->axis().contains(user.session().cursor()));
        QVERIFY(!plot->axis().contains(50));
        user.press(Qt::Key_Home);
        QVERIFY(plot->axis().contains(1));
        QTest::mouseDClick(plot, Qt::LeftButton);
        QCOMPARE(plot->axis().last, whole);
    }

    void aRunOfAnEarlierMapLeavesWhenItIsUnpinned()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/blocks.png")));
        user.press(Qt::Key_P);
        QVERIFY(user.open(sourcePath("maps/traps.png")));
        user.press(Qt::Key_N);
        QCOMPARE(user.search().start().mapName, "blocks.png");
        user.press(Qt::Key_P);
        QCOMPARE(user.session().entries().size(), 1U);
        QCOMPARE(user.search().start().mapName, "traps.png");
    }

    void aPinnedRunStaysBesideTheNextWithRoomForBoth()
    {
        WindowDriver user;
        ui::StepPlot* const plot = runOutOfMemory(user);
        user.click("Pin");
        user.choose("Engine", "Sparse");
        user.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("rooms.png"));
        user.press(Qt::Key_End);
        const QColor denseFill = light.tinted(light.ofRun(1), 0.18F);
        QVERIFY(countPixels(plot, light.failure) > 5);
        QVERIFY(plot->axis().breakAt.has_value());
        VERIFY_AT_MOST(countPixels(plot, denseFill), 100);
        user.click("Dense"); // Only the run in focus is filled.
        QVERIFY(countPixels(plot, denseFill) > 1000);

        user.click("Log y");
        QVERIFY(plot->chart().y.isLogarithmic);
        QVERIFY(plot->axis().isLogarithmic);
        user.click("Log y");
        QVERIFY(!plot->axis().isLogarithmic);
        user.press(Qt::Key_P, Qt::ShiftModifier);
        QVERIFY(!plot->axis().breakAt);
        QVERIFY(countPixels(plot, light.of(Owner::SearchState)) > 1000);
    }

    void clickingAnOomRetriesWithSettingsThatFit_data()
    {
        QTest::addColumn<int>("status");
        QTest::newRow("Use sparse") << static_cast<int>(SearchStatus::Found);
        QTest::newRow("Stop by step") << static_cast<int>(SearchStatus::StepLimit);
        QTest::newRow("Raise the budget") << static_cast<int>(SearchStatus::Found);
    }

    void clickingAnOomRetriesWithSettingsThatFit()
    {
        WindowDriver user;
        user.workbench().settings.set({.engines = ui::Engines::Dense, .budget = 2 * mebibyte});
        writeMapImage(m_folder / "maze.png", generateMap(MapKind::Maze, {64, 48}, 1));
        QVERIFY(user.open(m_folder / "maze.png"));
        auto* const plot = user.find<ui::StepPlot>();
        plot->grab();
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->markOf(0).toPoint());
        QVERIFY(user.pick(QTest::currentDataTag()));
        QVERIFY(user.waitForRuns("maze.png"));
        QCOMPARE(user.session().focusedRun()->end()->outcome, Outcome::Done);
        QTEST(static_cast<int>(user.search().status()), "status");
    }

    void aRecordedRunCanBeRetriedToo()
    {
        WindowDriver user;
        user.drop(sourcePath("tests/data/run-v1-oom.jsonl").c_str());
        QTRY_VERIFY(user.verdict().contains("ran out"));
        const OccupancyMap recorded = user.search().start().map;
        user.click("Use sparse");
        QTRY_VERIFY(user.session().focusedRun()->end());
        QTRY_VERIFY(!user.session().focusedRun()->oom());
        QVERIFY(user.search().start().map == recorded);
    }

    void aRetriedRunKeepsItsHorizon()
    {
        SearchJob job = roomsJob({64, 48}, Engine::Dense);
        job.search.options.horizon = Horizon::Limit;
        RunWriter(m_folder / "horizon.jsonl").append(record(job, *openCpu(), 2 * mebibyte).records);
        WindowDriver user;
        user.drop((m_folder / "horizon.jsonl").c_str());
        QTRY_VERIFY(user.verdict().contains("ran out"));
        user.click("Use sparse");
        QVERIFY(user.waitForRuns("rooms"));
        QCOMPARE(user.search().start().options.engine, Engine::Sparse);
        QCOMPARE(user.search().start().options.horizon, Horizon::Limit);
    }

    void theDialogExportsAndCopiesAtTheSizeChosen()
    {
        WindowDriver user;
        QVERIFY(runOutOfMemory(user));
        user.press(Qt::Key_E, Qt::ControlModifier);
        user.choose("Plot", "All panels");
        user.click("One column");
        user.type("Resolution", "254");
        user.type("Name 1", "Neural A*");
        user.click("Copy");
        QTRY_VERIFY(!QGuiApplication::clipboard()->image().isNull());
        VERIFY_CONTAINS(user.headline(0), "Neural A*");
        const QImage copied = QGuiApplication::clipboard()->image();
        VERIFY_AT_MOST(std::abs(copied.width() - 890), 2);
        QVERIFY(countPixels(copied, light.frontier) > 0);
        QVERIFY(countPixels(copied, light.failure) > 0);

        user.click("Save…");
        QVERIFY(user.chooseFile((m_folder / "all.gif").c_str()));
        QTRY_COMPARE_WITH_TIMEOUT(QImageReader((m_folder / "all.gif").c_str()).imageCount(), 60, 60'000);
        user.press(Qt::Key_M, Qt::ControlModifier | Qt::ShiftModifier);
        QTRY_COMPARE(countPixels(QGuiApplication::clipboard()->image(), light.failure), 0);
    }

    void stopEndsAnExportAndLeavesTheOldFile()
    {
        WindowDriver user;
        QVERIFY(runOutOfMemory(user));
        const std::filesystem::path path = m_folder.write("kept.gif", "earlier");
        const ui::FigureRuns runs = ui::FigureRuns::of(user.session());
        user.workbench().saver.save("kept.gif", [&](const ui::TaskLink& link) {
            ui::exportFigure(runs, path, {.plot = "all"}, link);
        });
        user.press(Qt::Key_Escape);
        QTRY_VERIFY(!user.workbench().isBusy());
        QCOMPARE(m_folder.read("kept.gif"), "earlier");
        QCOMPARE(user.error(), "");
    }
};

static const bool registered = registerSuite<PlotTest>();

} // namespace astarscope::test

#include "plot_test.moc"
