#include "core/formats/dataset_file.h"
#include "core/formats/map_file.h"
#include "core/maps/generator.h"
#include "core/records/run_reader.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_view.h"
#include "ui/plot/views/epoch_plot.h"
#include "ui/runs/event_list.h"

#include <QLineEdit>
#include <QListWidget>

#include <fstream>

namespace astarscope::test {

class TrainModeTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    void setUpTraining(WindowDriver& user, const std::string& folder, int epochs) const
    {
        user.click("Train");
        user.type("Data", (m_folder / "maps").c_str());
        user.type("Folder", (m_folder / folder).c_str());
        user.type("Epochs", QString::number(epochs));
        user.type("Batch size", "2");
        user.choose("Encoder", "Unet");
    }

private slots:
    void initTestCase()
    {
        create_directory(m_folder / "maps");
        for (int index = 0; index < 8; ++index)
            writeMapImage(m_folder / ("maps/" + std::to_string(index) + ".png"),
                          generateMap(MapKind::Traps, {32, 24}, index));
        m_folder.write("maps/broken.png", "not a picture");
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void startsPausesStopsAndResumes()
    {
        WindowDriver user;
        setUpTraining(user, "run", 100'000);
        user.click("Start");
        QTRY_VERIFY_WITH_TIMEOUT(user.headline(0).contains("Hmean"), 60'000);
        VERIFY_CONTAINS(user.error(), "broken.png");
        const Run& run = *user.session().trainings().front();

        user.click("Pause");
        std::size_t batches = 0;
        const auto standsStill = [&] {
            QTest::qWait(300);
            return std::exchange(batches, run.batches().size()) == run.batches().size();
        };
        QVERIFY(QTest::qWaitFor(standsStill, 60'000));
        VERIFY_CONTAINS(user.headline(0), "Paused");
        user.click("Pause");
        QTRY_VERIFY_WITH_TIMEOUT(run.batches().size() > batches + 1, 60'000);
        user.click("Stop");
        QVERIFY(user.waitForTraining());
        QCOMPARE(run.end()->outcome, Outcome::Cancelled);

        const int epochs = run.epochs().back().epoch + 2;
        user.click("Start");
        QTRY_VERIFY(user.error().contains("holds an earlier run"));
        user.type("Epochs", QString::number(epochs));
        user.click("Resume");
        QVERIFY(user.waitForTraining());
        QCOMPARE(std::ssize(user.session().trainings().front()->epochs()), epochs);
        QCOMPARE(std::ssize(readRun(m_folder / "run/run.jsonl").keptSearches()), epochs);
        VERIFY_CONTAINS(user.workbench().model.get()->name.c_str(), "of the training");
    }

    void takesUpTheOpenFolderAndShowsItsData()
    {
        WindowDriver user;
        user.drop((m_folder / "maps").c_str());
        QVERIFY(user.waitForRuns("0.png"));
        user.click("Train");
        QTRY_COMPARE(user.label("dataSummary"), "8 maps of 32x24");
        QTRY_VERIFY(countPixels(user.find<QWidget>("samples"), light.path) > 100);
        VERIFY_CONTAINS(user.find<QListWidget>("skipped")->item(0)->text(), "broken.png");

        user.type("Data", (m_folder / "nowhere").c_str());
        QTRY_VERIFY(user.label("dataSummary").contains("nowhere"));
    }

    void stopInterruptsTheReadingOfData()
    {
        std::stop_source stop;
        stop.request_stop();
        VERIFY_CONTAINS(messageOf<InputError>(
                            [&] { readDataset(m_folder / "maps", Moves::Moore, {}, {}, stop.get_token()); }),
                        "no usable map");

        WindowDriver user;
        user.click("Train");
        user.type("Data", (m_folder / "maps").c_str());
        user.workbench().training.run();
        user.workbench().stop();
        QVERIFY(!user.workbench().isBusy());
        QTRY_VERIFY(!user.workbench().training.trainingTasks().hasAbandonedTasks());
        QVERIFY(user.session().entries().empty());
        QCOMPARE(user.label("dataSummary"), "The reading was stopped.");
    }

    void anOpenedTrainingFillsTheFormAndGoesOn()
    {
        {
            WindowDriver first;
            setUpTraining(first, "earlier", 2);
            first.type("Seed", "5");
            first.click("Start");
            QVERIFY(first.waitForTraining());
        }
        WindowDriver user;
        user.drop((m_folder / "earlier").c_str());
        QTRY_COMPARE(user.find<QLineEdit>("Seed")->text(), "5");
        QVERIFY(user.waitForTraining());
        user.type("Epochs", "3");
        user.click("Resume");
        QVERIFY(user.waitForTraining());
        QCOMPARE(user.error().section(':', 0, 0), "Warning"); // Of the broken map alone.
        QCOMPARE(readRun(m_folder / "earlier/run.jsonl").epochs().size(), 3U);
    }

    void clickingAnEpochStepsThroughItsHardestSearch()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "maps/0.png"));
        user.type("Resize", "40x30");
        QVERIFY(user.waitForRuns("0.png"));
        setUpTraining(user, "short", 3);
        user.unfold("How the maps are read");
        user.click("Read like the open map");
        user.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(user.waitForTraining());
        int plotsOnShow = 0;
        for (ui::EpochPlot* plot : user.window.screenInFront().findChildren<ui::EpochPlot*>()) {
            plotsOnShow += plot->isVisible() ? 1 : 0;
            QVERIFY(!plot->isVisible() || countPixels(plot, light.ofRun(0)) > 10);
        }
        QCOMPARE(plotsOnShow, 3);

        auto* const plot = user.find<ui::EpochPlot>("Memory per epoch");
        QTest::mouseClick(plot, Qt::LeftButton, {}, {qRound(plot->pixelOf({2, 1}).x()), plot->height() / 2});
        QCOMPARE(user.session().focusedRun()->origin()->epoch, 2);
        QVERIFY(user.workbench().jobsInFront().player().isPlaying());
        QVERIFY(user.search().start().map.size == (GridSize{40, 30}));
        user.press(Qt::Key_Home);
        const int atStart = countPixels(user.map(), light.history);
        user.showPanel("At the cursor");
        QVERIFY(!user.summary("activations").isEmpty());
        user.press(Qt::Key_End);
        QVERIFY(countPixels(user.map(), light.history) > atStart);
        QCOMPARE(user.label("position"), "encoder backward");
        user.press(Qt::Key_PageUp, Qt::ControlModifier);
        QCOMPARE(user.session().focusedRun()->origin()->epoch, 1);
    }

    void theRetentionExampleClimbsAndThenIsFlatWithoutTheSwitch()
    {
        WindowDriver user;
        user.click("Train");
        user.click("Retention example");
        QVERIFY(user.waitForTraining());
        const Run& retaining = *user.session().trainings().front();
        QVERIFY(retaining.epochs().size() >= 5);
        QVERIFY(retaining.end()->outcome == Outcome::OutOfMemory);
        VERIFY_CONTAINS(user.verdict(), "Retention");
        QVERIFY(countPixels(user.find<ui::EpochPlot>("Memory per epoch"), light.failure) > 10);
        auto* const events = user.find<ui::EventList>();
        QCOMPARE(events->topLevelItem(0)->text(1), "Batch split");
        emit events->itemActivated(events->topLevelItem(0), 0);
        VERIFY_CONTAINS(user.label("eventDetail"), "Split 4 maps into chunks of 2");

        user.click("Train without retaining");
        QVERIFY(user.waitForTraining());
        VERIFY_CONTAINS(user.verdict(), "Flat");
        QCOMPARE(user.session().trainings().size(), 2U);
        QVERIFY(user.exportTo((m_folder / "epochs.svg").c_str()));
        QTRY_VERIFY(m_folder.read("epochs.svg").find("Retain-graph: peak") != std::string::npos);
        QVERIFY(m_folder.read("epochs.svg").find("Plain: peak") != std::string::npos);

        user.drop(sourcePath("maps/maze-32x32.png").c_str());
        QVERIFY(user.waitForRuns("maze-32x32.png"));
        QVERIFY(user.workbench().settings.get() == ui::Settings{}); // The example took its settings with it.
    }

    void startTakesWhatIsStillBeingTypedAndSavesBesideTheData()
    {
        WindowDriver user;
        setUpTraining(user, "unused", 9);
        user.find<QLineEdit>("Folder")->clear();
        auto* const epochs = user.find<QWidget>("Epochs");
        epochs->setFocus();
        QTest::keyClick(epochs, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(epochs, "2");
        user.click("Start");
        QVERIFY(user.waitForTraining());
        QCOMPARE(readRun(m_folder / "maps-run/run.jsonl").epochs().size(), 2U);
    }

    void ownMapsDoNotInheritTheRetentionExamplesSwitch()
    {
        WindowDriver user;
        user.click("Train");
        user.type("Epochs", "7");
        user.click("Retention example");
        user.press(Qt::Key_Escape);
        user.type("Data", "mine");
        QVERIFY(user.workbench().settings.get().training ==
                (ui::TrainingChoices{.data = "mine", .values = {{"epochs", "7"}}}));
    }

    void followsThePythonRecordersFileAsItGrows()
    {
        std::ifstream recorded(sourcePath("tests/data/run-v1-pytorch.jsonl"));
        std::ofstream growing(m_folder / "recorded.jsonl");
        const auto copyThrough = [&](const std::string& type) {
            for (std::string line; !line.starts_with("{\"type\":\"" + type + '"') && getline(recorded, line);)
                growing << line << '\n' << std::flush;
        };
        WindowDriver user;
        copyThrough("epoch");
        user.drop((m_folder / "recorded.jsonl").c_str());
        QTRY_VERIFY(!user.session().trainings().empty());
        QTRY_VERIFY(user.session().trainings().front()->epochs().size() == 1);
        QVERIFY(user.workbench().jobsInFront().isRunning());
        QTRY_VERIFY(countPixels(user.map(), light.history) > 0);

        copyThrough("end");
        QVERIFY(user.waitForTraining());
        QVERIFY(user.session().trainings().front()->epochs().size() > 1);
        QTRY_VERIFY(user.find<ui::EventList>()->topLevelItemCount() > 0);
    }

    void asksBeforeATrainingIsLost()
    {
        WindowDriver user;
        setUpTraining(user, "endless", 100'000);
        user.click("Start");
        QTRY_VERIFY(!user.session().trainings().empty());
        QVERIFY(!user.window.close());
        VERIFY_CONTAINS(user.question(), "The training will stop");
        user.click("Cancel");
        QVERIFY(user.window.isVisible());
        QVERIFY(user.workbench().jobsInFront().isRunning());

        QVERIFY(
            user.open(sourcePath("maps/maze-32x32.png"))); // On its own screen, while the training goes on.
        QVERIFY(user.workbench().training.isRunning());
        user.drop(sourcePath("tests/data/run-v1-training.jsonl").c_str());
        QTRY_VERIFY(!user.question().isEmpty());
        user.click("Go On");
        QTRY_VERIFY_WITH_TIMEOUT(readRun(m_folder / "endless/run.jsonl").end().has_value(), 60'000);
    }

    void looksInsideTheModel()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "maps/0.png"));
        const ui::Inspector& inspector = user.workbench().searchInspector;
        const auto waitFor = [&](const std::string& title) {
            return QTest::qWaitFor([&] { return inspector.finding() && inspector.finding()->title == title; },
                                   60'000);
        };
        user.showPanel("Model");
        user.choose("Show", "An activation");
        const std::string layer = user.workbench().model.get()->model.layers()[2].name;
        user.choose("Layer", layer.c_str());
        user.type("Channel", "3");
        QVERIFY(waitFor(layer + ", channel 3"));
        QVERIFY(inspector.finding()->plane.size == (GridSize{16, 12}));
        QCOMPARE(countPixels(user.map(), light.history), 0);
        VERIFY_CONTAINS(user.label("workspace"), "gave it all back");

        user.choose("Show", "Gradient by free cells");
        user.clickCell({9, 7});
        QVERIFY(waitFor("cost at 9,7, by free cells"));
        VERIFY_CONTAINS(user.cardOfCell(user.search().start().endpoints.start),
                        "cost at 9,7, by free cells: ");
        VERIFY_CONTAINS(user.label("workspace"), "gave it all back");
        user.choose("Show", "Nothing");
        QVERIFY(countPixels(user.map(), light.history) > 0);
    }
};

static const bool registered = registerSuite<TrainModeTest>();

} // namespace astarscope::test

#include "train_mode_test.moc"
