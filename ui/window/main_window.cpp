#include "ui/window/main_window.h"

#include "ui/common/wording.h"
#include "ui/plot/views/step_plot.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_area.h"
#include "ui/window/error_bar.h"
#include "ui/window/file_menu.h"
#include "ui/window/frame_parts.h"
#include "ui/window/screens.h"

#include <QAbstractItemView>
#include <QActionGroup>
#include <QComboBox>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace astarscope::ui {
namespace {

QStringList localFilesIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

/// Whether a control that was reached by the keyboard needs a key that would otherwise drive the cursor.
bool needsKey(const QWidget* control, int key)
{
    if (key == Qt::Key_Space)
        return qobject_cast<const QAbstractButton*>(control) || qobject_cast<const QComboBox*>(control);
    if (key == Qt::Key_Left || key == Qt::Key_Right)
        return qobject_cast<const QTabBar*>(control) || qobject_cast<const QAbstractSlider*>(control);
    return (key == Qt::Key_Home || key == Qt::Key_End) && qobject_cast<const QAbstractItemView*>(control);
}

/// Null stands for a separator. A shortcut works only while its action is in a menu, or on a button in sight.
void refill(QMenu& menu, const QList<QAction*>& actions)
{
    menu.clear();
    for (QAction* action : actions) {
        if (action)
            menu.addAction(action);
        else
            menu.addSeparator();
    }
}

} // namespace

MainWindow::MainWindow(QString preferencesFile, QSize usualSize)
    : m_preferencesFile(std::move(preferencesFile))
{
    const Preferences preferences =
        m_preferencesFile.isEmpty() ? Preferences() : Preferences::read(m_preferencesFile);
    applyTheme(m_theme = preferences.theme); // First, since the views measure its font.
    setWindowIcon(QIcon(":/resources/astarscope.svg"));
    setAcceptDrops(true);
    resize(usualSize);

    m_fileMenu =
        new FileMenu(this, m_workbench, [this](const FigureOptions& options) { return withView(options); });
    m_errors = new ErrorBar(m_workbench);
    const Screen::SharedActions shared{makeStopAction(), m_fileMenu->exportAction()};
    m_screens = {{Mode::Search, makeSearchScreen(m_workbench, shared)},
                 {Mode::Train, makeTrainScreen(m_workbench, shared)},
                 {Mode::Compare, makeCompareScreen(m_workbench, shared)},
                 {Mode::Profile, makeProfileScreen(m_workbench, shared)}};
    m_stack = new QStackedWidget;
    for (const auto& [mode, screen] : m_screens)
        m_stack->addWidget(screen);
    setCentralWidget(inRow({makeRail(), m_stack}, 0));
    setStatusBar(makeStatusBar(m_workbench));
    makeMenus();
    bringScreenToFront();

    // Tab reaches every button, and a click takes the keys away from none of the views.
    for (QAbstractButton* button : findChildren<QAbstractButton*>()) {
        if (!button->objectName().startsWith("qt_") && !qobject_cast<QTabBar*>(button->parentWidget()))
            button->setFocusPolicy(Qt::TabFocus);
    }
    connect(&m_workbench.mode, &ModeSwitch::changed, this, &MainWindow::bringScreenToFront);
    connect(&m_workbench.notices, &Notices::asked, this, &MainWindow::ask);
    restore(preferences);
}

MainWindow::~MainWindow()
{
    // The views refer to the workbench, which as a member would otherwise go first.
    m_workbench.notices.disconnect();
    m_workbench.settings.disconnect();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QAction* MainWindow::makeStopAction()
{
    QAction* const stop = makeAction(this, "&Stop", Qt::Key_Escape, [this] { m_workbench.stop(); });
    stop->setIcon(iconOf(icons::stop));
    stop->setToolTip("Stop (Esc)");
    stop->setEnabled(false);
    m_workbench.onBusyChanged(stop, [this, stop] { stop->setEnabled(m_workbench.isBusy()); });
    return stop;
}

QWidget* MainWindow::makeRail()
{
    auto* const rail = new QWidget;
    rail->setObjectName("rail");
    QBoxLayout* const column = makeColumn(rail, {.margins = {4, 2, 4, 2}, .spacing = 4});
    const auto addButton = [&](QAction* action) {
        QToolButton* const button = makeButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setIconSize({24, 24});
        column->addWidget(button);
    };
    auto* const group = new QActionGroup(this);
    const auto addMode = [&](Mode mode, Icon icon, const QString& text) {
        QAction* const action = group->addAction(iconOf(icon), text);
        action->setCheckable(true);
        action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(group->actions().size())));
        connect(action, &QAction::triggered, this, [this, mode] { m_workbench.mode.set(mode); });
        addButton(action);
    };
    addMode(Mode::Search, icons::search, "Searc&h");
    addMode(Mode::Train, icons::train, "&Train");
    addMode(Mode::Compare, icons::compare, "&Compare");
    addMode(Mode::Profile, icons::profile, "Pr&ofile");
    m_modeActions = group->actions();
    column->addStretch();
    addButton(m_fileMenu->openAction());
    return rail;
}

void MainWindow::makeMenus()
{
    menuBar()->addMenu(m_fileMenu);
    QMenu* const edit = menuBar()->addMenu("&Edit");
    QMenu* const run = menuBar()->addMenu("&Run");
    QMenu* const view = menuBar()->addMenu("&View");
    menuBar()
        ->addMenu("&Help")
        ->addAction("&Devices and Self-Check…", this, [this] { showDoctorDialog(this); })
        ->setObjectName("doctor");

    QUndoStack& edits = m_workbench.document.edits();
    const QList<QAction*> history{edits.createUndoAction(this), edits.createRedoAction(this)};
    history.front()->setShortcuts(QKeySequence::Undo);
    history.back()->setShortcuts(QKeySequence::Redo);

    auto* const panels = new QMenu("P&anels", this);
    QAction* const unlock = makeAction(this, "&Move Panels", {}, [this](bool isOn) {
        for (const auto& [mode, screen] : m_screens)
            screen->panels().setLocked(!isOn);
    });
    unlock->setCheckable(true);
    const QList<QAction*> ofWindow{
        makeAction(this, "Whole &Plot", {}, [this] { screenInFront().stepPlot().resetView(); }),
        nullptr,
        panels->menuAction(),
        unlock,
        makeAction(this, "&Reset the Layout", {}, [this] { screenInFront().panels().resetLayout(); }),
        makeThemeMenu()->menuAction()};

    const auto fillMenusForScreen = [=, this] {
        const Screen& screen = screenInFront();
        const QList<QAction*>& tools = screen.maps().toolActions();
        const QList<QAction*> separator{nullptr};
        refill(*edit, (tools.isEmpty() ? tools : history + separator + tools + separator) +
                          m_fileMenu->copyActions());
        refill(*run, m_modeActions + separator + screen.runActions());
        refill(*view, screen.maps().viewActions() + ofWindow);
        panels->clear();
        for (const Panel* panel : screen.panels().panels())
            panels->addAction(panel->switchAction());
    };
    connect(&m_workbench.mode, &ModeSwitch::changed, this, fillMenusForScreen);
    fillMenusForScreen();
}

QMenu* MainWindow::makeThemeMenu()
{
    auto* const menu = new QMenu("&Theme", this);
    auto* const group = new QActionGroup(this);
    for (const Theme theme : enumValues<Theme>()) {
        QAction* const action =
            menu->addAction('&' + capitalised(textOf(nameOf(theme))), this, [this, theme] {
                applyTheme(m_theme = theme);
                m_workbench.refreshViews(); // Some of them hold colours.
            });
        action->setCheckable(true);
        action->setChecked(m_theme == theme);
        group->addAction(action);
    }
    return menu;
}

void MainWindow::bringScreenToFront()
{
    m_modeActions.at(static_cast<int>(m_workbench.mode.get()))->setChecked(true);
    m_stack->setCurrentWidget(&screenInFront());
    screenInFront().insertErrorBar(m_errors);
    screenInFront().maps().focusMap();
}

void MainWindow::restore(const Preferences& preferences)
{
    m_workbench.settings.set(preferences.settings);
    m_workbench.search.player().setPrefersLive(preferences.prefersLive);
    m_workbench.comparison.change([&](CompareChoices& choices) { choices = preferences.comparison; });
    m_fileMenu->recent = preferences.recent;
    m_fileMenu->figure = preferences.figure;
    restoreGeometry(preferences.geometry);
    for (const auto& [mode, screen] : m_screens) {
        screen->mapState().change(
            [&](MapState::Values& values) { values.layers = preferences.figure.layers; });
        screen->stepPlot().setScales(preferences.figure.scales);
        screen->panels().restoreLayout(preferences.panels.at(static_cast<std::size_t>(mode)));
    }
}

void MainWindow::storePreferences()
{
    if (m_preferencesFile.isEmpty())
        return;
    Preferences preferences{.settings = m_workbench.settings.own(),
                            .theme = m_theme,
                            .prefersLive = m_workbench.search.player().prefersLive(),
                            .figure = withView(m_fileMenu->figure),
                            .recent = m_fileMenu->recent,
                            .geometry = saveGeometry(),
                            .comparison = m_workbench.comparison.choices()};
    for (const auto& [mode, screen] : m_screens)
        preferences.panels.at(static_cast<std::size_t>(mode)) = screen->panels().saveLayout();
    preferences.write(m_preferencesFile);
}

FigureOptions MainWindow::withView(FigureOptions options)
{
    options.layers = screenInFront().mapState()->layers;
    options.showsEveryMap = screenInFront().mapState()->isSideBySide;
    options.scales = screenInFront().stepPlot().scales();
    options.step = m_workbench.jobsInFront().session().cursor();
    options.series.clear();
    if (m_workbench.mode.get() != Mode::Search) // Its usual plot is not along steps.
        options.scales.xMin = options.scales.xMax = std::nullopt;
    return options;
}

void MainWindow::ask(const QString& whatIsLost, const std::function<void()>& proceed)
{
    if (findChild<QMessageBox*>("question"))
        return; // A slider that is being dragged would ask at every notch.
    auto* const box = new QMessageBox(QMessageBox::Warning, "Go On?", whatIsLost, QMessageBox::Cancel, this);
    box->setObjectName("question");
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(box->addButton("Go On", QMessageBox::DestructiveRole), &QPushButton::clicked, this, proceed,
            Qt::QueuedConnection);
    box->setDefaultButton(QMessageBox::Cancel);
    box->open();
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride &&
        needsKey(focusWidget(), static_cast<QKeyEvent*>(event)->key()) &&
        testAttribute(Qt::WA_KeyboardFocusChange)) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_mayClose) {
        m_workbench.notices.confirm(m_workbench.workAtRisk(), [this] {
            m_mayClose = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
    }
    event->setAccepted(m_mayClose);
    if (m_mayClose) {
        m_workbench.search.stop();
        m_workbench.training.stop();
        m_workbench.comparison.stop();
        storePreferences();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFilesIn(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_workbench.files.open(localFilesIn(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace astarscope::ui
