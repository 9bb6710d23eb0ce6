#include "core/device/devices.h"
#include "core/formats/map_file.h"
#include "core/memory/size_rules.h"
#include "core/records/run_reader.h"
#include "core/records/run_writer.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/common/wording.h"
#include "ui/map/map_view.h"
#include "ui/memory/segment_map.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/event_list.h"
#include "ui/widgets/headline_board.h"

#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QSlider>
#include <QTreeWidget>

namespace astarscope::test {

class WindowTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    QString pathOf(const std::string& name) const { return (m_folder / name).c_str(); }

private slots:
    void initTestCase()
    {
        writeMapImage(m_folder / "door.png",
                      searchFromText({"....#....", "....#....", "....#....", ".........", "....#...."}).map);
        writeMapImage(m_folder / "large.png", generateMap(MapKind::Maze, {2000, 1000}, 1));
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void goesFromOpeningAMapToExportedFiles()
    {
        WindowDriver user;
        QVERIFY(user.chooseFile(Qt::Key_O, pathOf("door.png")));
        QVERIFY(user.waitForRuns("door.png"));
        user.click("Start");
        user.clickCell({1, 1});
        user.openMenuAt({7, 0});
        QVERIFY(user.pick("Goal Here"));
        QVERIFY(user.waitForRuns("door.png"));
        const Run& run = *user.session().focusedRun();
        QVERIFY(run.search()->start().endpoints.start == (Point{1, 1}));
        QVERIFY(run.search()->start().endpoints.goal == (Point{7, 0}));

        user.click("First Step");
        QCOMPARE(user.colourAtCentre({1, 1}), QColor(light.start));
        QCOMPARE(user.colourAtCentre({7, 0}), QColor(light.goal));
        QCOMPARE(user.colourAtCentre({4, 0}), QColor(light.wall));
        QCOMPARE(user.colourAtCentre({0, 0}), QColor(light.freeCell));
        user.click("Step Forward");
        QCOMPARE(user.colourAtCentre({0, 0}), QColor(light.frontier));
        user.press(Qt::Key_End);
        QCOMPARE(user.colourAtCentre({3, 0}), QColor(light.history));
        QCOMPARE(user.colourAtCentre({4, 3}), QColor(light.path));
        VERIFY_CONTAINS(user.verdict(), "found the path");

        for (const auto& [name, start] : {std::pair{"a.png", "\x89PNG"}, std::pair{"a.pdf", "%PDF"},
                                          std::pair{"a.svg", "<?xml"}, std::pair{"a.csv", "step,"}}) {
            QVERIFY(user.exportTo(pathOf(name)));
            QTRY_VERIFY(m_folder.read(name).starts_with(start));
        }
        QVERIFY(user.chooseFile(Qt::Key_S, pathOf("saved")));
        QTRY_VERIFY(m_folder.read("saved.jsonl").find("\"end\"") != std::string::npos);
        QCOMPARE(readRun(m_folder / "saved.jsonl").search()->trace().order, run.search()->trace().order);
        QCOMPARE(user.error(), "");
    }

    void theFirstScreenTellsBothStories()
    {
        WindowDriver user;
        const QSignalSpy playing(&user.workbench().jobsInFront().player(), &ui::Player::playingChanged);
        user.workbench().examples.openSearch();
        QVERIFY(user.waitForRuns("rooms.png"));
        QVERIFY(playing.contains(QVariantList{true}));
        VERIFY_CONTAINS(user.find<QLabel>("deviceBadge")->text(), "CPU, host memory (no NVIDIA driver");

        user.press(Qt::Key_End);
        const QString oomStep = QString("step %1").arg(user.session().runs().front()->lastPosition());
        VERIFY_CONTAINS(user.verdict(), "Dense kept 313 KiB a step and ran out of 256 MiB at " + oomStep);
        VERIFY_CONTAINS(user.verdict(), "Sparse found the path");
        QCOMPARE(user.headline(0), "Dense | Out of memory | 761 steps | 234 MiB peak | +313 KiB a step");
        QCOMPARE(user.headline(1), "Sparse | Found | 31,004 steps | 2.3 MiB peak | flat memory | 468 moves");

        // The climb is one straight line across a good part of the plot, and the rest is flat.
        const ui::ChartLayout& chart = user.find<ui::StepPlot>()->chart();
        const auto lineIn = [&](const QColor& colour) {
            return std::find_if(chart.curves.begin(), chart.curves.end(),
                                [&](const ui::Curve& curve) {
                                    return curve.stroke.colour == colour && curve.stroke.weight == 1;
                                })
                ->points;
        };
        const QPolygonF dense = lineIn(light.ofRun(1));
        QVERIFY(dense.boundingRect().width() > 0.4 * chart.frame.width());
        const QLineF climb(dense.front(), dense.back());
        for (const QPointF point : dense)
            VERIFY_AT_MOST(std::abs(climb.pointAt((point.x() - climb.x1()) / climb.dx()).y() - point.y()), 2);
        VERIFY_AT_MOST(lineIn(light.ofRun(0)).boundingRect().height(), 2);
        QVERIFY(countPixels(user.find<ui::StepPlot>(), light.failure) > 10);
        QCOMPARE(user.summary("Budget runs out"), "never");

        auto* const events = user.find<ui::EventList>();
        QCOMPARE(events->topLevelItemCount(), 3);
        QTest::mouseClick(events->viewport(), Qt::LeftButton, {},
                          events->visualItemRect(events->topLevelItem(2)).center());
        QTRY_COMPARE(user.summary("Reserved"), "256 MiB");
        VERIFY_CONTAINS(user.label("position"), oomStep);
        VERIFY_CONTAINS(user.label("eventDetail"), "313 KiB was requested");
        QVERIFY(!user.label("eventDetail").contains("--"));
        QCOMPARE(events->findChildren<QPushButton*>().size(), 3);
        VERIFY_CONTAINS(user.find<QWidget>("holders")->accessibleDescription(), "Saved steps 232 MiB");
        QCOMPARE(user.summary("Budget runs out"), oomStep);
        QVERIFY(!user.summary("Resident").isEmpty());
        auto* const segments = user.find<ui::SegmentMap>();
        QVERIFY(countPixels(segments, light.of(Owner::SavedSteps)) > 1000);
        VERIFY_CONTAINS(segments->describeAt({1, 9.0 + segments->fontMetrics().height()}),
                        "of maps in segment 0");

        user.unfold("Allocator statistics");
        QCOMPARE(user.find<QTreeWidget>("statistics")->findItems("OOMs", Qt::MatchExactly).front()->text(1),
                 "1");

        user.click("Use sparse");
        QVERIFY(user.waitForRuns("rooms.png"));
        QCOMPARE(user.session().runs().size(), 1U);
        QVERIFY(!user.session().focusedRun()->oom());

        user.drop(pathOf("door.png"));
        QVERIFY(user.waitForRuns("door.png"));
        QCOMPARE(user.find<QComboBox>("Budget")->currentText(), "Automatic");
    }

    void playsPausesStepsAndScrubs()
    {
        WindowDriver user;
        user.drop(sourcePath("maps/maze.png").c_str());
        QVERIFY(user.waitForRuns("maze.png"));
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Space);
        QTRY_VERIFY(user.session().cursor() > 0);
        user.press(Qt::Key_Space);
        const std::int32_t paused = user.session().cursor();
        QTest::qWait(80);
        QCOMPARE(user.session().cursor(), paused);
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Left);
        QCOMPARE(user.session().cursor(), paused + 1);

        user.press(Qt::Key_Home);
        auto* const slider = user.find<QSlider>("step");
        QTest::mousePress(slider, Qt::LeftButton, {}, {6, slider->height() / 2});
        QTest::mouseMove(slider, slider->rect().center());
        QTest::mouseRelease(slider, Qt::LeftButton, {}, slider->rect().center());
        VERIFY_AT_MOST(std::abs(1.0 * user.session().cursor() / user.session().lastPosition() - 0.5), 0.05);
    }

    void forecastsNewSettingsBeforeTheyRun()
    {
        WindowDriver user;
        user.drop(sourcePath("maps/rooms.png").c_str());
        QVERIFY(user.waitForRuns("rooms.png"));
        user.choose("Engine", "Dense");
        user.type("Budget", "plenty");
        VERIFY_CONTAINS(user.error(), "'plenty' is not a memory size");
        user.type("Budget", "20 MiB");
        QTRY_VERIFY(user.verdict().contains("dense engine keeps 313 KiB a step; 20 MiB runs out near step"));
        const QString step = user.verdict().section("runs out near ", 1).section('.', 0, 0);

        user.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("rooms.png"));
        user.press(Qt::Key_End);
        VERIFY_CONTAINS(user.verdict(), "ran out of 20 MiB at " + step);
    }

    void switchesBetweenPlainAndLearnedSearch()
    {
        WindowDriver user;
        user.drop(sourcePath("maps/traps.png").c_str());
        QVERIFY(user.waitForRuns("traps.png"));
        const std::int32_t plainSteps = user.session().focusedRun()->forwardSteps();
        user.choose("Planner", "Learned");
        QVERIFY(user.waitForRuns("traps.png"));
        QVERIFY(user.session().focusedRun()->forwardSteps() < plainSteps);

        const std::vector<float> bundled = user.session().focusedRun()->search()->start().cost;
        user.drop(sourcePath("tests/data/checkpoint-v1.safetensors").c_str());
        QTRY_COMPARE(user.workbench().model.get()->name, "checkpoint-v1.safetensors");
        QVERIFY(user.waitForRuns("traps.png"));
        QVERIFY(user.search().start().cost != bundled);
    }

    void countsTheEncoderInTheForecastThePeakAndAnOom()
    {
        WindowDriver user;
        user.workbench().settings.set({.costs = ui::Costs::Learned});
        QVERIFY(user.open(sourcePath("maps/rooms.png")));
        const std::int64_t encoderBytes = user.search().start().encoderBytes;
        QCOMPARE(user.session().focusedRun()->memory().statsAt(0).reservedBytes.all.peak, encoderBytes);

        user.type("Budget", "8 MiB"); // Enough for the search alone.
        QTRY_VERIFY(user.headline(1).contains("Will not fit"));
        user.click("Run");
        QVERIFY(user.waitForRuns("rooms.png"));
        VERIFY_CONTAINS(user.headline(0), "Out of memory");
        user.click(user.find<ui::HeadlineBoard>()->rows().front().offer);
        QVERIFY(user.waitForRuns("rooms.png"));
        QCOMPARE(user.search().status(), SearchStatus::Found);
        QVERIFY(!user.search().start().cost.empty());
    }

    void comparesThreePlannersWhichKeepTheirColours()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/traps.png")));
        user.press(Qt::Key_P);
        user.type("g-ratio", "0.2");
        QTRY_VERIFY(user.verdict().contains("published PyTorch code"));
        user.click("Run with these settings");
        QVERIFY(user.waitForRuns("traps.png"));
        user.press(Qt::Key_P);
        user.type("g-ratio", "0.5");
        user.choose("Planner", "Learned");
        QVERIFY(user.waitForRuns("traps.png"));
        user.press(Qt::Key_End);
        user.press(Qt::Key_B);
        for (const auto& [row, name] :
             {std::pair{0, "A*"}, std::pair{1, "Weighted A*"}, std::pair{2, "Learned"}}) {
            QCOMPARE(user.headline(row).section(" | ", 0, 0), name);
            QVERIFY(user.map(row)->isVisible());
        }
        const std::optional<int> colour = user.session().namedRuns()[1].colour;
        user.click("A*");
        user.press(Qt::Key_P); // Which removes it.
        QCOMPARE(user.session().namedRuns()[0].colour, colour);
    }

    void takesTypedEnds()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "door.png"));
        user.type("Goal cell", "4,0");
        VERIFY_CONTAINS(user.error(), "goal 4,0 is in a wall");
        user.type("Goal cell", "7,1");
        QVERIFY(user.waitForRuns("door.png"));
        QVERIFY(user.search().start().endpoints.goal == (Point{7, 1}));
    }

    void stopsAndReplacesRunsMidway()
    {
        WindowDriver user;
        user.workbench().settings.set({.engines = ui::Engines::Dense, .backward = false});
        user.drop(pathOf("large.png"));
        QTRY_VERIFY_WITH_TIMEOUT(user.session().lastPosition() > 0, 60'000);
        user.press(Qt::Key_Escape);
        QVERIFY(user.waitForRuns("large.png"));
        QCOMPARE(user.session().focusedRun()->end()->outcome, Outcome::Cancelled);

        user.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(user.workbench().jobsInFront().isRunning());
        user.drop(pathOf("door.png"));
        QVERIFY(user.waitForRuns("door.png"));
        QCOMPARE(user.error(), "");
    }

    void badInputLeavesTheWorkAlone()
    {
        WindowDriver user;
        user.drop(pathOf("door.png"));
        QVERIFY(user.waitForRuns("door.png"));
        const Run* const run = user.session().focusedRun();

        user.press(Qt::Key_S);
        user.clickCell({4, 1});
        VERIFY_CONTAINS(user.error(), "start 4,1 is in a wall");
        user.drop(m_folder.write("<b>notes.png", "hello").c_str());
        QTRY_VERIFY(user.error().contains("<b>notes.png: this is not a PNG"));
        user.drop(
            m_folder.write("new.jsonl", "{\"type\":\"run\",\"format\":\"astarscope-run\",\"version\":7}\n")
                .c_str());
        QTRY_VERIFY(user.error().contains("version 7"));
        QVERIFY(user.exportTo(pathOf("plot.bmp")));
        QTRY_VERIFY(user.error().contains("cannot tell the format"));
        QCOMPARE(user.session().focusedRun(), run);
    }

    void followsARunFileWhileItIsWritten()
    {
        const RecordedJob job = record(roomsJob({40, 30}, Engine::Dense), *openCpu(), gibibyte);
        const std::span records(job.records);
        RunWriter writer(m_folder / "live.jsonl");
        writer.append(records.first(40));

        WindowDriver user;
        user.drop(pathOf("live.jsonl"));
        QTRY_VERIFY(user.session().cursor() > 0);
        QVERIFY(user.workbench().jobsInFront().isRunning());
        QVERIFY(user.session().cursor() < job.run.forwardSteps());
        writer.append(records.subspan(40));
        QVERIFY(user.waitForRuns("rooms"));
        QCOMPARE(user.session().cursor(), job.run.lastPosition());
        QCOMPARE(user.summary("Peak allocated"),
                 ui::textOf(formatBytes(job.result.memory.allocatedBytes.all.peak)));
    }

    void turnsToTheNewFileWhenACrashedJobIsRunAgain()
    {
        const RecordedJob job = record(roomsJob({40, 30}, Engine::Dense), *openCpu(), gibibyte);
        RunWriter(m_folder / "again.jsonl").append(std::span(job.records).first(40));
        WindowDriver user;
        user.drop(pathOf("again.jsonl"));
        QTRY_VERIFY(user.session().cursor() > 0);
        RunWriter(m_folder / "again.jsonl").append(job.records);
        QVERIFY(user.waitForRuns("rooms"));
    }

    void followsATrainingRunEpochByEpoch()
    {
        RunWriter writer(m_folder / "training.jsonl");
        const auto epoch = [](int number) {
            return EpochEnd{.epoch = number,
                            .peakAllocated = 90 * mebibyte,
                            .allocated = 2 * number * mebibyte,
                            .reserved = 99 * mebibyte};
        };
        writer.append(
            std::vector<Record>{RunStart{.budget = gibibyte}, TrainingStart{.epochs = 9}, epoch(1)});
        WindowDriver user;
        user.drop(pathOf("training.jsonl"));
        QTRY_COMPARE(user.summary("Held at the end"), "2 MiB");
        writer.append(std::vector<Record>{epoch(2), epoch(3)});
        QTRY_VERIFY(user.verdict().contains("Retention: what is left grows by 2 MiB"));
        QVERIFY(user.find<QWidget>("Memory per epoch")->isVisible());
        QCOMPARE(user.headline(0), "Run | Retention | 3 of 9 epochs | 90 MiB peak | +2 MiB an epoch");
        for (const char* empty : {"Scores", "Memory per step dock", "Hardest search dock", "Events dock"})
            QVERIFY2(!user.find<QWidget>(empty)->isVisible(), empty);
    }

    void offersTheCpuAfterAStickyError()
    {
        standin::reset({.name = "Small board", .isIntegrated = true});
        WindowDriver user;
        QTRY_COMPARE(user.find<QComboBox>("Device")->itemText(2), "cuda:0 Small board");
        user.drop(pathOf("door.png"));
        QVERIFY(user.waitForRuns("door.png"));
        VERIFY_CONTAINS(user.find<QLabel>("deviceBadge")->text(), "Small board, shared memory");

        standin::failLaunch(cudaErrorLaunchTimeout, 2);
        user.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("door.png"));
        VERIFY_CONTAINS(user.error(), "watchdog");
        user.click("Use the CPU");
        QVERIFY(user.waitForRuns("door.png"));
        QCOMPARE(user.session().focusedRun()->start()->memory, MemoryKind::Host);
        QCOMPARE(user.session().focusedRun()->search()->status(), SearchStatus::Found);
        QCOMPARE(user.find<QComboBox>("Device")->currentText(), "CPU");
    }

    void showsTheDoctorsReport()
    {
        WindowDriver user;
        user.find<QAction>("doctor")->trigger();
        const auto* const report = user.find<QDialog>()->findChild<QPlainTextEdit*>();
        QTRY_VERIFY(report->toPlainText().contains("No GPU: no NVIDIA driver"));
        VERIFY_CONTAINS(report->toPlainText(), "ok      sparse, moore");
    }
};

static const bool registered = registerSuite<WindowTest>();

} // namespace astarscope::test

#include "window_test.moc"
