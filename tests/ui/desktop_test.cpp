#include "core/base/random.h"
#include "core/memory/size_rules.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_view.h"
#include "ui/plot/step_plot.h"
#include "ui/window/preferences.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>

namespace astarscope::test {

class DesktopTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

private slots:
    void init() { standin::reset({.driverVersion = 0}); }
    void cleanup() { ui::applyTheme(ui::Theme::System); }

    void remembersSettingsDocksThemeAndRecentFiles()
    {
        const QString file = (m_folder / "window.ini").c_str();
        {
            WindowDriver user(file);
            QVERIFY(user.open(sourcePath("maps/maze-32x32.png")));
            user.type("Budget", "20 MiB");
            user.choose("Moves", "Octile");
            user.press(Qt::Key_2);
            user.find<QDockWidget>("Events dock")->close();
            user.press(Qt::Key_V, Qt::AltModifier);
            QVERIFY(user.pick("Theme"));
            QVERIFY(user.pick("Dark"));
            auto* const plot = user.find<ui::StepPlot>();
            QTRY_VERIFY(plot->grab().toImage().pixelColor(2, 2).lightness() < 60);
            ui::openSearchExample(user.workbench()); // Its settings are its own.
            QVERIFY(user.window.close());
        }
        ui::applyTheme(ui::Theme::Light);
        WindowDriver user(file);
        QVERIFY(user.workbench().settings.get() ==
                (ui::Settings{.search = {{"moves", "octile"}}, .budget = 20 * mebibyte}));
        QVERIFY(user.find<QDockWidget>("Events dock")->isHidden());
        QVERIFY(user.window.palette().color(QPalette::Window).lightness() < 80);
        user.press(Qt::Key_F, Qt::AltModifier);
        QVERIFY(user.pick("Open Recent"));
        QVERIFY(user.pick(sourcePath("maps/maze-32x32.png").c_str()));
        QVERIFY(user.waitForRuns("maze-32x32.png"));
        QCOMPARE(user.map()->scene()->layers.field, ui::Field::G);
    }

    void readsTheFirstVersionOfItsPreferences()
    {
        const ui::Preferences stored = ui::Preferences::read(sourcePath("tests/data/window-v1.ini").c_str());
        const SettingValues search{{"moves", "four"}, {"g-ratio", "0.25"}, {"max-steps", "900"}};
        SettingValues training{{"encoder", "cnn"},     {"batch-size", "8"},  {"optimiser", "adam"},
                               {"lr", "0.01"},         {"horizon", "batch"}, {"epochs", "7"},
                               {"seed", "3"},          {"tmax", "0.5"},      {"retain-graph", "true"},
                               {"empty-cache", "true"}};
        training.insert(search.begin(), search.end());
        const SettingValues reading{
            {"invert", "true"}, {"threshold", "0.4"}, {"resize", "40x20"}, {"unknown", "free"}};
        QVERIFY(stored.settings == (ui::Settings{ui::Engines::Both,
                                                 ui::Costs::Learned,
                                                 search,
                                                 false,
                                                 "cpu",
                                                 8 * gibibyte,
                                                 {"/data/büro, 2", "/data/run", training, reading}}));
        QVERIFY(stored.theme == ui::Theme::Dark);
        QVERIFY(stored.recent.size() == 2);
        QVERIFY(stored.figure.widthMm == 89);
        QVERIFY(stored.figure.heightMm == 60);
        QVERIFY(stored.figure.lineWidthPt == 2);
        QVERIFY(stored.figure.dotsPerInch == 150);
        QVERIFY(stored.figure.layers == (ui::Layers{false, false, false, ui::Field::Softmax}));
        QVERIFY(stored.figure.scales == (ui::PlotScales{false, true}));

        const auto damaged =
            m_folder.write("damaged.ini", "[search]\nengines=quick\ng_ratio=high\nmoves=four\n\x01\x02");
        QCOMPARE(ui::Preferences::read(damaged.c_str()).settings.search, (SettingValues{{"moves", "four"}}));
        const auto outOfRange = m_folder.write("range.ini", "[search]\ng_ratio=7\nmax_steps=0\n");
        QVERIFY(ui::Preferences::read(outOfRange.c_str()).settings == ui::Settings{});
    }

    void asksBeforeEditsAreLost()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/blocks.png")));
        user.press(Qt::Key_W);
        user.dragCells({10, 10}, {300, 100});
        user.drop(sourcePath("maps/maze.png").c_str());
        VERIFY_CONTAINS(user.question(), "blocks.png have not been saved");
        user.click("Cancel");
        QVERIFY(user.waitForRuns("blocks.png"));
        QVERIFY(!user.window.close());
        user.click("Go On");
        QTRY_VERIFY(!user.window.isVisible());
    }

    void tabReachesEveryControlAndEachHasAName()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/maze-32x32.png")));
        for (const char* panel : {"Maps", "Settings", "Train", "Model"}) {
            user.showPanel(panel);
            QSet<QWidget*> reached;
            for (int press = 0; press < 120; ++press) {
                QTest::keyClick(user.window.focusWidget(), Qt::Key_Tab);
                QWidget* const control = user.window.focusWidget();
                reached << control;
                QVERIFY2(!QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).isEmpty() ||
                             !control->accessibleName().isEmpty(),
                         control->metaObject()->className());
            }
            for (QWidget* control : user.window.findChildren<QWidget*>()) {
                const bool isControl =
                    qobject_cast<QAbstractButton*>(control) || qobject_cast<QComboBox*>(control);
                const bool isInSight = !control->visibleRegion().isEmpty() && control->isEnabled();
                if (isControl && isInSight && !control->objectName().startsWith("qt_") &&
                    !control->parentWidget()->inherits("QTabBar"))
                    QVERIFY2(reached.contains(control),
                             qPrintable(control->property("text").toString() + control->objectName()));
            }
        }
        auto* const logMemory = user.find<QAbstractButton>("Log y");
        logMemory->setFocus(Qt::TabFocusReason);
        QTest::keyClick(logMemory, Qt::Key_Space);
        QVERIFY(logMemory->isChecked());
        QVERIFY(!user.workbench().player.isPlaying());
    }

    void fitsASmallScreenInBothModes()
    {
        WindowDriver user({}, {1280, 720});
        QVERIFY(user.open(sourcePath("maps/rooms.png")));
        for (const char* mode : {"Search", "Train"}) {
            user.click(mode);
            QTest::qWait(20);
            QCOMPARE(user.window.size(), QSize(1280, 720));
            QVERIFY(user.map()->placement()->cellWidth >= 1);
            for (const QAbstractButton* overflow :
                 user.window.findChildren<QAbstractButton*>("qt_toolbar_ext_button"))
                QVERIFY(!overflow->isVisible());
        }
    }

    /// Worth most under the `address` and `thread` presets.
    void startsAndCancelsTwoHundredRunsAtRandomMoments()
    {
        WindowDriver user;
        ui::Workbench& workbench = user.workbench();
        QObject::connect(&workbench.notices, &ui::Notices::asked,
                         [](const QString&, const std::function<void()>& proceed) { proceed(); });
        QObject::disconnect(&workbench.notices, &ui::Notices::asked, &user.window, nullptr);
        QStringList errors;
        QObject::connect(&workbench.notices, &ui::Notices::failed,
                         [&](const QString& message) { errors << message; });
        QVERIFY(user.open(sourcePath("maps/maze-32x32.png")));

        Random random(7);
        const auto oneOf = [&](const auto& choices) {
            return choices.at(random.between(0, static_cast<int>(choices.size()) - 1));
        };
        const std::vector<std::function<void()>> starts{
            [&] { user.press(Qt::Key_R, Qt::ControlModifier); },
            [&] {
                user.drop(sourcePath(oneOf(std::array{"maps/maze.png", "maps/maze-32x32.png"})).c_str());
            },
            [&] { user.drop(sourcePath("tests/data/run-v1-found.jsonl").c_str()); },
            [&] { workbench.jobs.train(false); },
            [&] {
                workbench.jobs.setMode(ui::Mode::Search);
                workbench.document.paint({9, 9}, {20, 12}, 1, oneOf(std::array{Cell::Occupied, Cell::Free}));
            }};
        for (int round = 0; round < 200; ++round) {
            workbench.settings.set({.engines = oneOf(enumValues<ui::Engines>()),
                                    .costs = round % 10 == 0 ? ui::Costs::Both : ui::Costs::Plain,
                                    .budget = 64 * mebibyte});
            oneOf(starts)();
            QTest::qWait(random.between(0, 25));
            if (random.between(0, 1) == 0)
                user.press(Qt::Key_Escape);
        }
        workbench.settings.set({});
        QVERIFY(user.open(sourcePath("maps/traps.png")));
        QCOMPARE(user.search().status(), SearchStatus::Found);
        QCOMPARE(errors, QStringList());
    }
};

static const bool registered = registerSuite<DesktopTest>();

} // namespace astarscope::test

#include "desktop_test.moc"
