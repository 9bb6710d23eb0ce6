#include "core/maps/shortest_path.h"
#include "core/maps/terrain.h"
#include "tests/app/program.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_view.h"

namespace astarscope::test {

class PictureTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    static bool pickFromFileMenu(WindowDriver& user, const QString& entry)
    {
        user.press(Qt::Key_F, Qt::AltModifier);
        return WindowDriver::pick(entry);
    }

    static bool toggleLayer(WindowDriver& user, const QString& layer)
    {
        user.press(Qt::Key_V, Qt::AltModifier);
        return WindowDriver::pick("Layers") && WindowDriver::pick(layer);
    }

private slots:
    void initTestCase()
    {
        m_folder.write("open.csv", "1,1,1,1,1\n1,1,1,1,1\n1,1,1,1,1\n1,1,1,1,1\n1,1,1,1,1\n");
        QCOMPARE(runProgram(m_folder, "generate terrain --size 8x6 --tile 2 --count 6 --out land").code, 0);
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void costsArePaintedSavedAndOpened()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "open.csv"));
        QCOMPARE(user.colourAtCentre({2, 2}), QColor(light.path));
        user.click("Cost");
        user.dragCells({1, 3}, {3, 1});
        user.clickCell({2, 1});
        user.clickCell({1, 2});
        QVERIFY(user.waitForRuns("open.csv"));
        const std::vector<float> painted = user.search().start().cost;
        QCOMPARE(painted.at(2 * 5 + 2), 5);
        QVERIFY(user.colourAtCentre({2, 2}) != QColor(light.path));
        user.press(Qt::Key_Home);
        QCOMPARE(user.colourOfCell({4, 0}), QColor(light.freeCell));
        QVERIFY(user.colourOfCell({3, 1}) != QColor(light.freeCell));
        VERIFY_CONTAINS(user.workbench().document.workAtRisk(), "costs");

        QVERIFY(pickFromFileMenu(user, "Save Costs"));
        QVERIFY(user.chooseFile((m_folder / "costs.npy").c_str()));
        QTRY_VERIFY(user.workbench().document.workAtRisk().isEmpty());
        for (int edit = 0; edit < 3; ++edit)
            user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("open.csv"));
        QVERIFY(user.search().start().cost.empty());

        QVERIFY(pickFromFileMenu(user, "Open Costs"));
        QVERIFY(user.chooseFile((m_folder / "costs.npy").c_str()));
        QTRY_VERIFY(user.waitForRuns("open.csv") && user.search().start().cost == painted);
    }

    void theExamplesModelFindsANearlyCheapestPath()
    {
        WindowDriver user;
        QVERIFY(pickFromFileMenu(user, "Picture Example"));
        QVERIFY(user.waitForRuns("terrain_0000.png"));
        const SearchStart& search = user.search().start();
        QCOMPARE(search.options.gRatio, 1);
        QVERIFY(search.cost != search.map.costs);
        VERIFY_AT_MOST(
            pathCost(user.search().pathAt(user.search().steps()), search.map.size, search.map.costs,
                     Moves::Moore),
            1.02 * cheapestCost(search.map, search.endpoints, search.map.costs, Moves::Moore).value());
        QVERIFY(!search.demonstration.empty());
        user.press(Qt::Key_End);
        VERIFY_CONTAINS(user.headline(0), "61 true cost");
    }

    void aPictureAndItsDemonstrationAreLayers()
    {
        WindowDriver user;
        QVERIFY(user.open(m_folder / "land/terrain_0000.png"));
        const SearchStart search = user.search().start();
        QVERIFY(search.map == paintTerrain({8, 6}, 2, 0));
        const Point demonstrated = search.map.size.pointAt(search.demonstration.at(2));
        QCOMPARE(user.colourAtCentre(demonstrated), QColor(Qt::white));
        QVERIFY(toggleLayer(user, "Demonstration"));
        QVERIFY(user.colourAtCentre(demonstrated) != QColor(Qt::white));

        const std::uint8_t* const pixel = &search.map.picture->rgb.at(3 * 14); // The first of cell 7,0.
        const QImage drawn = ui::rasterise({.map = &search.map}, {0, 0, 8, 6}, {160, 120});
        QCOMPARE(drawn.pixelColor(145, 5), QColor(pixel[0], pixel[1], pixel[2]));
        const QColor ground = user.colourOfCell({7, 0});
        QVERIFY(toggleLayer(user, "Picture"));
        QVERIFY(user.colourOfCell({7, 0}) != ground);
    }

    void trainsOnPictures()
    {
        WindowDriver user;
        user.click("Train");
        user.type("Data", (m_folder / "land").c_str());
        user.type("Epochs", "2");
        user.click("Start");
        QVERIFY(user.waitForTraining());
        VERIFY_CONTAINS(user.headline(0), "chamfer distance");
        QCOMPARE(user.workbench().model.tile(), 2);
    }
};

static const bool registered = registerSuite<PictureTest>();

} // namespace astarscope::test

#include "picture_test.moc"
