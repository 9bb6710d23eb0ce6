#include "core/formats/map_file.h"
#include "core/maps/generator.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_list_view.h"
#include "ui/map/map_view.h"

#include <QScrollBar>
#include <QSlider>

namespace astarscope::test {

class MapViewTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

private slots:
    void initTestCase()
    {
        writeMapImage(m_folder / "door.png",
                      searchFromText({"....#....", "....#....", "....#....", ".........", "....#...."}).map);
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void zoomsAboutThePointerPansAndFits()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/rooms.png")));
        ui::MapView* const map = user.map();
        const QRectF fitted = map->placement()->rect();
        const QPointF anchor = map->positionOf({120, 80});
        turnWheel(map, anchor, 6);
        QVERIFY(map->placement()->rect().width() > 7 * fitted.width());
        VERIFY_AT_MOST(QLineF(map->positionOf({120, 80}), anchor).length(), 1);
        QCOMPARE(user.colourOfCell({120, 80}), QColor(light.history));

        drag(map, anchor, anchor + QPointF(60, -40));
        VERIFY_AT_MOST(QLineF(map->positionOf({120, 80}), anchor + QPointF(60, -40)).length(), 2);
        QCOMPARE(user.session().cursor(), user.session().lastPosition());
        user.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(map->placement()->rect(), fitted);
    }

    void cellsAreCrispAndThinWallsStayInSight()
    {
        OccupancyMap small({8, 8}, Cell::Free);
        small[{3, 3}] = Cell::Occupied;
        const QImage large = ui::rasterise({.map = &small}, {0, 0, 8, 8}, {400, 400});
        QCOMPARE(countPixels(large, light.wall), 50 * 50);
        QCOMPARE(countPixels(large, light.freeCell), 63 * 50 * 50);

        OccupancyMap huge({4000, 4000}, Cell::Free);
        for (int y = 0; y < 4000; ++y)
            huge[{1237, y}] = Cell::Occupied;
        const QImage shrunk = ui::rasterise({.map = &huge}, {0, 0, 4000, 4000}, {500, 500});
        QCOMPARE(countPixels(shrunk, light.freeCell), 499 * 500);
        VERIFY_AT_MOST(shrunk.pixelColor(1237 / 8, 250).lightness(), 220);
    }

    void editsAreSearchedAtOnceAndCanBeUndoneAndSaved()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "door.png"));
        user.dragCells({8, 4}, {8, 0});
        QVERIFY(user.waitForRuns("door.png"));
        QVERIFY(user.search().start().endpoints.goal == (Point{8, 0}));
        QCOMPARE(user.colourAtCentre({4, 3}), QColor(light.path));

        user.click("Wall");
        user.dragCells({2, 0}, {2, 4});
        QCOMPARE(user.colourOfCell({2, 2}), QColor(light.wall)); // Before the search has followed.
        QVERIFY(user.waitForRuns("door.png"));
        VERIFY_CONTAINS(user.verdict(), "there is no path");
        user.press(Qt::Key_E);
        user.clickCell({2, 0});
        QVERIFY(user.waitForRuns("door.png"));
        QCOMPARE(user.colourAtCentre({2, 0}), QColor(light.path));
        QVERIFY(user.window.isWindowModified());

        QVERIFY(user.chooseFile(Qt::Key_S, (m_folder / "edited.png").c_str(), Qt::ShiftModifier));
        QTRY_VERIFY(!user.window.isWindowModified());
        QVERIFY(readMap(m_folder / "edited.png").map == user.search().start().map);
        QVERIFY(user.chooseFile(Qt::Key_P, (m_folder / "path.csv").c_str(), Qt::ShiftModifier));
        QTRY_VERIFY(m_folder.read("path.csv").starts_with("x,y\n0,0\n"));

        for (int edit = 0; edit < 3; ++edit) // Each drag is one.
            user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("door.png"));
        QVERIFY(user.search().start().map == readMap(m_folder / "door.png").map);
        QVERIFY(user.search().start().endpoints.goal == (Point{8, 4}));
        user.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(user.colourAtCentre({8, 0}), QColor(light.goal));
    }

    void theKeyboardAloneEditsAndInspects()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "door.png"));
        user.press(Qt::Key_Right, Qt::ShiftModifier);
        user.press(Qt::Key_Down, Qt::ShiftModifier);
        user.press(Qt::Key_Return);
        QCOMPARE(user.session().cursor(), user.search().selectedAt()[9 + 1]);
        user.press(Qt::Key_W);
        user.press(Qt::Key_Return);
        QCOMPARE(user.colourOfCell({1, 1}), QColor(light.wall));
    }

    void tellsOfACellAndGoesToItsStep()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "door.png"));
        const std::int32_t step = user.search().selectedAt()[3 * 9 + 4];
        user.clickCell({4, 3});
        QCOMPARE(user.session().cursor(), step);
        VERIFY_CONTAINS(user.cardOfCell({4, 3}), "g 4   h 4.00412   f 4.50206; cost 1   parent 3,");
        user.press(Qt::Key_Home);
        VERIFY_CONTAINS(user.cardOfCell({4, 3}), QString("unseen; expanded at step %1; g –").arg(step));
        QCOMPARE(user.cardOfCell({4, 0}), "4,0: wall");

        user.openMenuAt({4, 3});
        QVERIFY(user.pick("Play Until"));
        QVERIFY(user.workbench().jobsInFront().player().isPlaying());
        QTRY_VERIFY(!user.workbench().jobsInFront().player().isPlaying());
        QCOMPARE(user.session().cursor(), step);
    }

    void everyLayerIsDrawn()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "door.png"));
        const ui::ColourScale viridis;
        const GridSize size = user.search().start().map.size;
        const auto cellOfStep = [&](std::int32_t step) {
            return size.pointAt(user.search().trace().order[step - 1]);
        };
        const Point third = cellOfStep(3);
        const int steps = user.search().steps();

        user.press(Qt::Key_1);
        QCOMPARE(user.colourOfCell(third), QColor(viridis.colourAt(2.0F / static_cast<float>(steps - 1))));
        user.press(Qt::Key_2);
        QCOMPARE(user.colourOfCell({4, 3}), QColor(viridis.colourAt(4.0F / 8)));
        user.press(Qt::Key_3);
        QCOMPARE(user.colourOfCell({0, 0}), QColor(viridis.colourAt(1)));
        user.clickCell(third);
        user.press(Qt::Key_5);
        QCOMPARE(user.colourOfCell(third), QColor(viridis.colourAt(1))); // The likeliest was taken.
        QCOMPARE(user.colourOfCell({0, 0}), QColor(light.history));
        user.press(Qt::Key_6);
        const std::span gradient = user.search().gradient();
        const auto lowest =
            static_cast<int>(std::min_element(gradient.begin(), gradient.end()) - gradient.begin());
        const QColor negative = user.colourOfCell(size.pointAt(lowest));
        QVERIFY(gradient[lowest] < 0);
        QVERIFY(negative.blue() > negative.red() + 50);

        user.press(Qt::Key_4);
        const QColor plain = user.colourOfCell({7, 0});
        user.choose("Planner", "Learned");
        QVERIFY(user.waitForRuns("door.png"));
        QVERIFY(user.colourOfCell({7, 0}) != plain);

        user.press(Qt::Key_0);
        user.press(Qt::Key_End);
        user.press(Qt::Key_V, Qt::AltModifier);
        QVERIFY(user.pick("Layers"));
        QVERIFY(user.pick("History"));
        QCOMPARE(countPixels(user.map(), light.history), 0);
    }

    void showsTwoRunsUnderOneCursor()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/traps.png")));
        user.choose("Planner", "Both");
        QVERIFY(user.waitForRuns("traps.png"));
        QVERIFY(user.map(1)->isVisible());
        const auto explored = [&](int side) { return countPixels(user.map(side), light.history); };
        user.press(Qt::Key_Home);
        const int legend = explored(0);
        QCOMPARE(explored(1), legend);
        user.press(Qt::Key_End);
        QVERIFY(explored(0) > explored(1));
        QVERIFY(explored(1) > legend);
        turnWheel(user.map(1), user.map(1)->rect().center(), 4);
        QCOMPARE(user.map(0)->placement()->cellWidth, user.map(1)->placement()->cellWidth);
        user.clickCell({200, 100});
        QCOMPARE(user.session().focus(), 0);
    }

    void listsAThousandMapsAndReadsOnlyThoseInSight()
    {
        const Sandbox folder;
        for (int index = 1000; index < 2000; ++index)
            folder.write(std::to_string(index) + ".pgm", "P2 3 1 1 1 1 1\n");
        folder.write("1001.pgm", "not a picture");
        WindowDriver user;
        user.drop(folder.path());
        QVERIFY(user.waitForRuns("1000.pgm"));
        auto* const list = user.find<ui::MapListView>();
        const auto rowText = [&](int row) { return list->model()->index(row, 0).data().toString(); };
        QTRY_COMPARE(list->model()->rowCount(), 1000);
        QTRY_VERIFY(rowText(1).contains("this is not"));
        QTRY_VERIFY(rowText(2).contains("3x1"));
        QCOMPARE(rowText(999), "1999.pgm\n");

        list->verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
        QTRY_VERIFY(rowText(999).contains("3x1"));
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualRect(list->model()->index(999, 0)).center());
        QVERIFY(user.waitForRuns("1999.pgm"));
    }

    void listsFilesAsPeopleCount()
    {
        const Sandbox folder;
        for (const char* name : {"map10.pgm", "map2.pgm", "map1.pgm"})
            folder.write(name, "P2 3 1 1 1 1 1\n");
        WindowDriver user;
        user.drop(folder.path());
        QTRY_COMPARE(user.workbench().maps.rowCount(), 3);
        VERIFY_CONTAINS(user.workbench().maps.index(1).data().toString(), "map2.pgm");
    }

    void shadesGradedCellsAndKeepsAFewLargeGradientsFromBlankingTheRest()
    {
        OccupancyMap map({2, 1}, Cell::Free);
        map[{1, 0}] = Cell::Graded;
        QCOMPARE(ui::rasterise({.map = &map}, {0, 0, 2, 1}, {2, 1}).pixelColor(1, 0),
                 QColor(light.gradedCell));

        SearchReplay search(roomsJob({40, 30}, Engine::Sparse).search);
        std::vector<float> gradient(1200, 0.001F);
        gradient[7] = 1000;
        search.setGradient(gradient);
        QCOMPARE(ui::SearchShader(search).shade(ui::Field::Gradient, 0)->scale.highest, 0.001F);
    }

    void previewsEachWayOfReading()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder.write("greys.pgm", "P2 4 2 255 255 255 150 0 255 255 255 255\n")));
        user.showPanel("Settings");
        user.unfold("How the map is read");
        VERIFY_CONTAINS(user.label("reading"), "greys.pgm: 4x2, PGM");
        const auto shows = [&](Cell kind) {
            return user.waitForRuns("greys.pgm") && user.search().start().map[{2, 0}] == kind;
        };
        QCOMPARE(user.colourOfCell({2, 0}), QColor(light.unknownCell));
        user.choose("Unknown cells", "Free");
        QVERIFY(shows(Cell::Free));
        QTest::keyClick(user.find<QWidget>("Threshold")->parentWidget()->findChild<QSlider*>(),
                        Qt::Key_PageUp);
        QVERIFY(shows(Cell::Occupied));
        user.click("Invert");
        QVERIFY(shows(Cell::Free));
        user.type("Resize", "8x4");
        QVERIFY(user.waitForRuns("greys.pgm"));
        QVERIFY(user.search().start().map.size == (GridSize{8, 4}));
        user.type("Resize", "90000x90000");
        QTRY_VERIFY(user.error().contains("limit"));
    }

    void offersEveryMeaningOfAMapsNumbers()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder.write("chances.csv", "0.1,0.9,0.1\n0.1,0.1,0.1\n")));
        for (const auto& [values, kind] :
             {std::pair{"Occupancy", Cell::Occupied}, std::pair{"Free", Cell::Free}}) {
            user.choose("Values", values);
            QVERIFY(user.waitForRuns("chances.csv"));
            QCOMPARE(user.map()->scene()->map->cells[1], kind);
        }
    }

    void offersToInvertAMapWithNoFreeCell()
    {
        WindowDriver user;
        user.drop(m_folder.write("zeros.csv", "0,0,0\n0,0,0\n").c_str());
        QTRY_VERIFY(user.error().contains("No cell of zeros.csv is free"));
        QCOMPARE(user.colourOfCell({2, 1}), QColor(light.wall));
        user.click("offer");
        QVERIFY(user.waitForRuns("zeros.csv"));
    }

    void givesARosMapsCellsInMetresAndPassesOnItsWarnings()
    {
        m_folder.write("ros.pgm", "P2 3 1 255 254 205 254\n");
        WindowDriver user;
        QVERIFY(user.open(m_folder.write("ros.yaml",
                                         "image: ros.pgm\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\n"
                                         "occupied_thresh: 0.65\nfree_thresh: 0.25\n")));
        VERIFY_CONTAINS(user.error(), "free_thresh");
        VERIFY_CONTAINS(user.cardOfCell({1, 0}), "at 1.75 m, 2.25 m");
    }
};

static const bool registered = registerSuite<MapViewTest>();

} // namespace astarscope::test

#include "map_view_test.moc"
