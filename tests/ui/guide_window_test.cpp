#include "core/base/text.h"
#include "core/formats/arrays/npy.h"
#include "core/formats/map_file.h"
#include "core/maps/generator.h"
#include "core/maps/shortest_path.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_view.h"

#include <QComboBox>

namespace astarscope::test {

class GuideWindowTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    bool openWithGuide(WindowDriver& user) const
    {
        if (!user.open(m_folder / "maps/0.png"))
            return false;
        user.choose("Planner", "Learned");
        user.choose("Model", "Guide");
        const bool hasEnded = user.waitForRuns("0.png");
        user.press(Qt::Key_End);
        return hasEnded;
    }

private slots:
    void initTestCase()
    {
        create_directory(m_folder / "maps");
        for (int index = 0; index < 5; ++index)
            writeMapImage(m_folder / concat("maps/", index, ".png"),
                          generateMap(MapKind::Rooms, {64, 40}, index));
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void theExampleSetsItBesidePlainSearch()
    {
        WindowDriver user;
        user.press(Qt::Key_F, Qt::AltModifier);
        QVERIFY(user.pick("Guide Example"));
        QVERIFY(user.waitForRuns("rooms.png"));
        user.press(Qt::Key_End);
        QVERIFY(user.map(1)->isVisible());
        VERIFY_CONTAINS(user.headline(1), "Guide | Found");
        VERIFY_CONTAINS(
            user.headline(1),
            concat("steps + ", counted(std::ssize(user.search().start().coarseCells), "coarse node"))
                .c_str());
        VERIFY_AT_MOST(5 * user.search().steps(), user.session().runs().front()->forwardSteps());

        const QImage withGraph = user.map(1)->grab().toImage();
        const QImage plain = user.map(0)->grab().toImage();
        user.window.screenInFront().mapState().change(
            [](auto& values) { values.layers.coarseGraph = false; });
        QVERIFY(user.map(1)->grab().toImage() != withGraph);
        QVERIFY(user.map(0)->grab().toImage() == plain);
    }

    void followsADraggedGoalWithoutItsNetwork()
    {
        WindowDriver user;
        QVERIFY(openWithGuide(user));
        QVERIFY(user.search().start().encoderBytes > 0);
        const Point goal = user.search().pathAt(user.search().steps()).at(30);
        user.dragCells(user.search().start().endpoints.goal, goal);
        QVERIFY(user.waitForRuns("0.png"));
        QVERIFY(user.search().start().endpoints.goal == goal);
        QCOMPARE(user.search().start().encoderBytes, 0);
        const std::vector<float> heuristic = user.search().start().heuristic;

        user.click("Run");
        QVERIFY(user.waitForRuns("0.png"));
        QVERIFY(user.search().start().encoderBytes > 0);
        QCOMPARE(user.search().start().heuristic, heuristic);
        user.press(Qt::Key_W);
        user.dragCells({5, 30}, {20, 30});
        QVERIFY(user.waitForRuns("0.png"));
        QVERIFY(user.search().start().encoderBytes > 0);
    }

    void warnsOfOtherMovesAndCanBeLookedInto()
    {
        WindowDriver user;
        QVERIFY(openWithGuide(user));
        QCOMPARE(user.error(), "");
        user.choose("Moves", "Four");
        user.click("Run");
        VERIFY_CONTAINS(user.error(), "trained for moore moves; with four");

        const ui::Inspector& inspector = user.workbench().searchInspector;
        user.showPanel("Model");
        user.choose("Show", "An activation");
        auto* const layers = user.find<QComboBox>("Layer");
        QVERIFY(layers->count() > 2);
        for (int layer = 0; layer < layers->count(); ++layer) {
            user.choose("Layer", layers->itemText(layer));
            QTRY_VERIFY(inspector.finding() &&
                        inspector.finding()->title.starts_with(layers->itemText(layer).toStdString()));
            QVERIFY(inspector.finding()->plane.size == (GridSize{16, 10}));
        }
        user.choose("Show", "Gradient by free cells");
        QTRY_COMPARE(inspector.finding()->title, "edges at 32,20, by free cells");
        user.clickCell({22, 14}); // In the middle of this map, every unit of the last layer is off.
        QTRY_COMPARE(inspector.finding()->title, "edges at 22,14, by free cells");
        QVERIFY(
            std::ranges::any_of(inspector.finding()->plane.values, [](float value) { return value != 0; }));
        VERIFY_CONTAINS(user.label("workspace"), "gave it all back");
    }

    void opensAHeuristicAndShowsItsError()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "maps/0.png"));
        const SearchStart start = user.search().start();
        const std::int32_t plainSteps = user.search().steps();
        const DistanceField truth(start.map, start.endpoints.goal, Moves::Moore);
        std::vector<float> twice;
        for (const double distance : truth.distances())
            twice.push_back(static_cast<float>(2 * distance));
        const auto open = [&](const Shape& shape) {
            user.press(Qt::Key_F, Qt::AltModifier);
            return user.pick("Open a Heuristic") &&
                   user.chooseFile(m_folder.write("h.npy", NpyArray(shape, twice).content()).c_str());
        };
        QVERIFY(open({64, 40}));
        QTRY_VERIFY(user.error().contains("Transpose it"));
        QVERIFY(open({40, 64}));
        QTRY_VERIFY(!user.search().start().heuristic.empty());
        QVERIFY(user.waitForRuns("0.png"));
        const auto length =
            static_cast<int>(truth.distances()[start.map.size.indexOf(start.endpoints.start)]);
        QCOMPARE(user.search().steps(), length + 1);

        user.press(Qt::Key_8);
        VERIFY_CONTAINS(user.cardOfCell(start.endpoints.start), concat("h ", 2 * length).c_str());
        VERIFY_CONTAINS(user.cardOfCell(start.endpoints.start),
                        concat("Heuristic's error: ", length).c_str());
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("0.png"));
        QCOMPARE(user.search().steps(), plainSteps);
    }

    void findsALargeMapsErrorInTheBackground()
    {
        writeMapImage(m_folder / "open.png", OccupancyMap({400, 300}, Cell::Free));
        WindowDriver user;
        QVERIFY(user.open(m_folder / "open.png"));
        user.press(Qt::Key_8);
        QTRY_VERIFY(user.cardOfCell({200, 100})
                        .contains("Heuristic's error: 0.28")); // A thousandth of the straight line.
    }

    void isTrainedOnTheTrainScreenAndThenCompared()
    {
        WindowDriver user;
        user.click("Train");
        user.type("Data", (m_folder / "maps").c_str());
        user.type("Epochs", "1");
        user.choose("Encoder", "Guide");
        user.click("Start");
        QVERIFY(user.waitForTraining());
        VERIFY_CONTAINS(user.headline(0), "Guide | Done");
        QCOMPARE(user.workbench().model.get()->model.kind(), EncoderKind::Guide);
        QVERIFY(!user.search().start().heuristic.empty());
        user.click("Compare");
        user.drop((m_folder / "maps-run").c_str());
        QTRY_COMPARE(user.workbench().comparison.choices().models.back().name, "maps-run/best");
    }
};

static const bool registered = registerSuite<GuideWindowTest>();

} // namespace astarscope::test

#include "guide_window_test.moc"
