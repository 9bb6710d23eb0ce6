#include "core/base/random.h"
#include "core/memory/size_rules.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_view.h"
#include "ui/plot/views/step_plot.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/panel_area.h"
#include "ui/window/preferences.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLineEdit>
#include <QToolButton>

#include <cmath>

namespace astarscope::test {

class DesktopTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    /// With a search that ran out of memory, a training, and every fold open.
    static void visitEveryPanel(WindowDriver& user, const std::function<void()>& check)
    {
        user.workbench().settings.set({.engines = ui::Engines::Both, .budget = 16 * mebibyte});
        QVERIFY(user.open(sourcePath("maps/rooms.png")));
        const auto visit = [&](std::initializer_list<const char*> panels) {
            for (const char* panel : panels) {
                user.showPanel(panel);
                for (ui::Fold* fold : user.window.findChildren<ui::Fold*>())
                    fold->setOpen(true);
                QTest::qWait(5);
                check();
            }
        };
        visit({"Maps", "Settings", "Model"});
        user.drop(sourcePath("tests/data/run-v1-training.jsonl").c_str());
        QTRY_VERIFY(!user.session().trainings().empty());
        QVERIFY(user.waitForTraining());
        visit({"Training", "At the cursor", "Events", "Data"});
        user.click("Compare");
        user.workbench().comparison.change([](ui::CompareChoices& choices) { choices.models.resize(1); });
        const Sandbox folder;
        std::filesystem::copy(sourcePath("maps/maze-32x32.png"), folder / "maze.png");
        user.type("Problems", folder.path());
        user.choose("Split", "All");
        user.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(user.waitForRuns("maze.png"));
        visit({"Side by side"});
    }

    static void verifyTabReachesAll(QWidget& window)
    {
        QSet<QWidget*> reached;
        for (int press = 0; press < 130; ++press) {
            QTest::keyClick(window.focusWidget() ? window.focusWidget() : &window, Qt::Key_Tab);
            QWidget* const control = window.focusWidget();
            reached << control;
            const QString name = QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name);
            QVERIFY2(!(name + control->accessibleName()).isEmpty(), control->metaObject()->className());
        }
        for (QWidget* control : window.findChildren<QWidget*>()) {
            const auto isA = [&](const char* type) { return control->inherits(type); };
            const bool isControl = isA("QAbstractButton") || isA("QComboBox") || isA("QLineEdit") ||
                                   isA("QSlider") || isA("QTabBar") || isA("QAbstractSpinBox");
            const QWidget* const whole = control->parentWidget();
            const bool isPartOfOne = whole->inherits("QTabBar") || whole->inherits("QComboBox") ||
                                     whole->inherits("QAbstractSpinBox") ||
                                     control->objectName().startsWith("qt_");
            if (isControl && !isPartOfOne && !control->visibleRegion().isEmpty() && control->isEnabled())
                QVERIFY2(reached.contains(control),
                         qPrintable(control->accessibleName() + control->property("text").toString() +
                                    control->objectName()));
        }
    }

    /// As the Web Content Accessibility Guidelines define it.
    static double contrastOf(const QColor& a, const QColor& b)
    {
        const auto luminance = [](const QColor& colour) {
            const auto linear = [](double value) {
                return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
            };
            return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) +
                   0.0722 * linear(colour.blueF()) + 0.05;
        };
        return std::max(luminance(a) / luminance(b), luminance(b) / luminance(a));
    }

    /// Between the commonest colour of a picture, which is its ground, and the one that stands out most.
    static double contrastIn(const QImage& image)
    {
        std::map<QRgb, int> counts;
        for (int index = 0; index < image.width() * image.height(); ++index)
            ++counts[image.pixel(index % image.width(), index / image.width())];
        const QRgb ground = std::max_element(counts.begin(), counts.end(), [](auto a, auto b) {
                                return a.second < b.second;
                            })->first;
        double best = 1;
        for (const auto& [colour, count] : counts)
            best = std::max(best, contrastOf(colour, ground));
        return best;
    }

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
            user.find<QDockWidget>("At the cursor dock")->close();
            user.window.screenInFront().panels().resizeDocks({user.find<QDockWidget>("Maps dock")}, {333},
                                                             Qt::Horizontal);
            user.press(Qt::Key_V, Qt::AltModifier);
            QVERIFY(user.pick("Theme"));
            QVERIFY(user.pick("Dark"));
            auto* const plot = user.find<ui::StepPlot>();
            QTRY_VERIFY(plot->grab().toImage().pixelColor(2, 2).lightness() < 60);
            user.workbench().examples.openSearch(); // Its settings are its own.
            QVERIFY(user.window.close());
        }
        ui::applyTheme(ui::Theme::Light);
        WindowDriver user(file);
        QVERIFY(user.workbench().settings.get() ==
                (ui::Settings{.search = {{"moves", "octile"}}, .budget = 20 * mebibyte}));
        QVERIFY(user.window.palette().color(QPalette::Window).lightness() < 80);
        user.press(Qt::Key_F, Qt::AltModifier);
        QVERIFY(user.pick("Open Recent"));
        QVERIFY(user.pick(sourcePath("maps/maze-32x32.png").c_str()));
        QVERIFY(user.waitForRuns("maze-32x32.png"));
        QVERIFY(user.find<QDockWidget>("At the cursor dock")->isHidden());
        QVERIFY(user.find<QDockWidget>("Memory per step dock")->isVisible());
        QCOMPARE(user.find<QDockWidget>("Maps dock")->width(), 333);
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
        visitEveryPanel(user, [&] { verifyTabReachesAll(user.window); });
        user.click("Search");
        user.press(Qt::Key_E, Qt::ControlModifier);
        user.unfold("Series and axes");
        verifyTabReachesAll(*user.find<QDialog>());
        user.click("Close");

        auto* const logMemory = user.find<QAbstractButton>("Log y");
        logMemory->setFocus(Qt::TabFocusReason);
        QTest::keyClick(logMemory, Qt::Key_Space);
        QVERIFY(logMemory->isChecked());
        QVERIFY(!user.workbench().jobsInFront().player().isPlaying());
    }

    void everyInkIsLegibleOnEveryGround()
    {
        for (const ui::Colours* theme : {&ui::lightColours, &ui::darkColours}) {
            std::vector<QRgb> inks{theme->text,    theme->muted,   theme->accent,
                                   theme->success, theme->warning, theme->failure};
            inks.insert(inks.end(), theme->series.begin(), theme->series.end());
            std::vector<QColor> grounds{theme->window, theme->panel, theme->hover, theme->selection};
            for (const QRgb ink : inks)
                grounds.push_back(theme->tinted(ink));
            for (const QColor ink : inks) {
                for (const QColor& ground : grounds)
                    QVERIFY2(contrastOf(ink, ground) >= 4.5, qPrintable(ink.name() + " on " + ground.name()));
            }
        }
    }

    void theStyleSheetLeavesEveryTextLegible()
    {
        for (const ui::Theme theme : {ui::Theme::Light, ui::Theme::Dark}) {
            WindowDriver user;
            ui::applyTheme(theme);
            visitEveryPanel(user, [&] {
                const QImage screen = user.window.grab().toImage();
                for (const QWidget* widget : user.window.findChildren<QWidget*>()) {
                    const auto* const tool = qobject_cast<const QToolButton*>(widget);
                    const QString text = tool && tool->toolButtonStyle() == Qt::ToolButtonIconOnly
                                             ? QString()
                                             : widget->property("text").toString() +
                                                   widget->property("placeholderText").toString();
                    if (text.size() > 2 && widget->isEnabled() &&
                        widget->visibleRegion() == QRegion(widget->rect()) && !widget->rect().isEmpty())
                        QVERIFY2(contrastIn(screen.copy(
                                     {widget->mapTo(&user.window, QPoint()), widget->size()})) >= 4.5,
                                 qPrintable(text));
                }
            });
        }
    }

    void theExampleKeepsItsSettingsToItsOwnScreen()
    {
        WindowDriver user;
        user.workbench().examples.openSearch();
        QVERIFY(user.waitForRuns("rooms.png"));
        user.click("Train");
        QVERIFY(user.workbench().settings.get() == ui::Settings{});
        user.click("Search");
        QVERIFY(!user.workbench().search.hasPendingSettings());
    }

    void fitsASmallScreenInBothModes()
    {
        WindowDriver user({}, {1280, 720});
        QVERIFY(user.open(sourcePath("maps/rooms.png")));
        QCOMPARE(user.window.size(), QSize(1280, 720));
        QVERIFY(user.map()->placement()->cellWidth >= 1);
        visitEveryPanel(user, [&] { QCOMPARE(user.window.size(), QSize(1280, 720)); });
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
            [&] { workbench.training.run(); },
            [&] {
                workbench.mode.set(ui::Mode::Search);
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
        workbench.training.stop();
        workbench.settings.set({});
        QVERIFY(user.open(sourcePath("maps/traps.png")));
        QCOMPARE(user.search().status(), SearchStatus::Found);
        QCOMPARE(errors, QStringList());
    }
};

static const bool registered = registerSuite<DesktopTest>();

} // namespace astarscope::test

#include "desktop_test.moc"
