#include "ui/window/main_window.h"

#include "ui/common/wording.h"
#include "ui/map/map_area.h"
#include "ui/model/examples.h"
#include "ui/plot/step_plot.h"
#include "ui/runs/transport_bar.h"
#include "ui/runs/verdict_bar.h"
#include "ui/settings/settings_bar.h"
#include "ui/window/docks.h"
#include "ui/window/doctor_dialog.h"
#include "ui/window/error_bar.h"
#include "ui/window/file_menu.h"
#include "ui/window/preferences.h"
#include "ui/window/status_bar.h"

#include <QAbstractItemView>
#include <QActionGroup>
#include <QComboBox>
#include <QDockWidget>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QVBoxLayout>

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

} // namespace

MainWindow::MainWindow(QString preferencesFile, QSize usualSize)
    : m_preferencesFile(std::move(preferencesFile)),
      m_settings(new SettingsBar(m_workbench.devices, m_workbench.settings, m_workbench.jobs)),
      m_maps(new MapArea(m_workbench.session, m_workbench.player, m_workbench.document, m_workbench.inspector,
                         m_workbench.jobs, m_workbench.notices, m_mapState)),
      m_transport(new TransportBar(m_workbench.session, m_workbench.player)),
      m_docks(new Docks(*this, m_workbench)),
      m_fileMenu(
          new FileMenu(this, m_workbench, [this](const FigureOptions& options) { return withView(options); }))
{
    setWindowIcon(QIcon(":/resources/astarscope.svg"));
    setAcceptDrops(true);
    resize(usualSize);
    layOutCentre();
    setStatusBar(new StatusBar(m_workbench.session, m_workbench.document, m_workbench.devices,
                               m_workbench.jobs, m_workbench.notices));
    addToolBar(m_settings);

    menuBar()->addMenu(m_fileMenu);
    addEditMenu();
    addRunMenu();
    addViewMenu();
    menuBar()
        ->addMenu(tr("&Help"))
        ->addAction(tr("&Devices and Self-Check…"), this, [this] { (new DoctorDialog(this))->show(); })
        ->setObjectName("doctor");
    QAction* const first = m_settings->actions().front();
    m_settings->insertAction(first, m_fileMenu->openAction());
    m_settings->insertSeparator(first);
    m_settings->addAction(m_fileMenu->exportAction());

    // Tab reaches every button, and a click takes the keys away from none of the views.
    for (QAbstractButton* button : findChildren<QAbstractButton*>()) {
        if (!button->objectName().startsWith("qt_"))
            button->setFocusPolicy(Qt::TabFocus);
    }
    connect(&m_workbench.notices, &Notices::asked, this, &MainWindow::ask);
    connect(m_settings, &SettingsBar::rejected, &m_workbench.notices, &Notices::failed);
    connect(m_settings, &SettingsBar::costsChosen, this, [this] {
        if (m_workbench.settings.get().costs == Costs::Both)
            m_mapState.change([](MapState::Values& values) { values.isSideBySide = true; });
        if (m_workbench.jobs.showsDocument())
            m_workbench.jobs.run();
    });
    m_docks->arrange();
    restorePreferences();
}

MainWindow::~MainWindow()
{
    // The views refer to the workbench, which as a member would otherwise go first.
    m_workbench.notices.disconnect();
    m_workbench.jobs.disconnect();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::layOutCentre()
{
    auto* const centre = new QWidget;
    auto* const column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(1);
    column->addWidget(
        new ErrorBar(m_workbench.document, m_workbench.settings, m_workbench.jobs, m_workbench.notices));
    auto* const verdict = new VerdictBar(m_workbench.session, m_workbench.document, m_workbench.devices,
                                         m_workbench.settings, m_workbench.jobs);
    connect(verdict, &VerdictBar::exampleWanted, this, [this] { openRetentionExample(m_workbench); });
    column->addWidget(verdict);
    column->addWidget(m_maps, 1);
    column->addWidget(m_transport);
    setCentralWidget(centre);
    m_maps->focusMap();
}

void MainWindow::addEditMenu()
{
    QMenu* const menu = menuBar()->addMenu(tr("&Edit"));
    QUndoStack& edits = m_workbench.document.edits();
    const auto addHistory = [&](QAction* action, QKeySequence::StandardKey keys) {
        action->setShortcuts(keys);
        menu->addAction(action);
    };
    addHistory(edits.createUndoAction(this), QKeySequence::Undo);
    addHistory(edits.createRedoAction(this), QKeySequence::Redo);
    menu->addSeparator();
    menu->addActions(m_maps->toolActions());
    menu->addSeparator();
    menu->addActions(m_fileMenu->copyActions());
}

void MainWindow::addRunMenu()
{
    Session& session = m_workbench.session;
    QMenu* const menu = menuBar()->addMenu(tr("&Run"));
    menu->addActions(m_settings->modeActions());
    menu->addSeparator();
    QAction* const run =
        menu->addAction(tr("&Run"), QKeySequence("Ctrl+R"), &m_workbench.jobs, &JobControl::run);
    QAction* const stop = menu->addAction(tr("&Stop"), Qt::Key_Escape, &m_workbench.jobs, &JobControl::stop);
    QAction* const pin = menu->addAction(tr("&Pin"), Qt::Key_P, this,
                                         [&session](bool isOn) { session.setPinned(session.focus(), isOn); });
    pin->setCheckable(true);
    pin->setToolTip(toolTipOf(tr("Keep the run in focus on show beside the next ones. (P)")));
    QAction* const unpin =
        menu->addAction(tr("Re&move Pinned Runs"), Qt::SHIFT | Qt::Key_P, &session, &Session::removePinned);
    menu->addAction(tr("&Next Run"), Qt::Key_N, this, [&session] {
        session.setFocus((session.focus() + 1) % std::max(1, static_cast<int>(session.entries().size())));
    });
    menu->addSeparator();
    menu->addActions(m_transport->actions());
    m_settings->addSeparator();
    m_settings->addActions({run, stop, pin});

    const auto enable = [=, this, &session] {
        const Session::Entry* const entry = session.focusedEntry();
        run->setEnabled(m_workbench.jobs.mode() == Mode::Train || m_workbench.document.problem().map);
        stop->setEnabled(m_workbench.jobs.isRunning());
        pin->setEnabled(entry && entry->canBePinned());
        pin->setChecked(entry && entry->isPinned);
        unpin->setEnabled(std::any_of(session.entries().begin(), session.entries().end(),
                                      std::mem_fn(&Session::Entry::isPinned)));
    };
    connect(&session, &Session::changed, run, enable);
    connect(&m_workbench.jobs, &JobControl::runningChanged, run, enable);
    connect(&m_workbench.jobs, &JobControl::modeChanged, run, enable);
    enable();
}

void MainWindow::addViewMenu()
{
    QMenu* const menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(m_maps->viewActions());
    menu->addAction(tr("Whole &Plot"), &m_docks->stepPlot(), &StepPlot::resetView);
    menu->addSeparator();
    QMenu* const panels = menu->addMenu(tr("P&anels"));
    for (const QDockWidget* dock : m_docks->all())
        panels->addAction(dock->toggleViewAction());
    menu->addAction(tr("&Reset the Layout"), m_docks, &Docks::arrange);

    QMenu* const themes = menu->addMenu(tr("&Theme"));
    auto* const group = new QActionGroup(this);
    for (const Theme theme : enumValues<Theme>()) {
        QAction* const action = themes->addAction('&' + capitalised(textOf(nameOf(theme))), this,
                                                  [this, theme] { applyTheme(m_theme = theme); });
        action->setCheckable(true);
        group->addAction(action);
        connect(themes, &QMenu::aboutToShow, action, [=, this] { action->setChecked(m_theme == theme); });
    }
}

void MainWindow::restorePreferences()
{
    if (m_preferencesFile.isEmpty())
        return;
    const Preferences preferences = Preferences::read(m_preferencesFile);
    m_workbench.settings.set(preferences.settings);
    applyTheme(m_theme = preferences.theme);
    m_workbench.player.setPrefersLive(preferences.prefersLive);
    m_fileMenu->recent = preferences.recent;
    m_fileMenu->figure = preferences.figure;
    m_mapState.change([&](MapState::Values& values) { values.layers = preferences.figure.layers; });
    m_docks->stepPlot().setScales(preferences.figure.scales);
    restoreGeometry(preferences.geometry);
    if (restoreState(preferences.docks))
        m_docks->suitMode();
}

void MainWindow::storePreferences() const
{
    if (!m_preferencesFile.isEmpty())
        Preferences{m_workbench.settings.own(),
                    m_theme,
                    m_workbench.player.prefersLive(),
                    withView(m_fileMenu->figure),
                    m_fileMenu->recent,
                    saveGeometry(),
                    saveState()}
            .write(m_preferencesFile);
}

FigureOptions MainWindow::withView(FigureOptions options) const
{
    options.layers = m_mapState->layers;
    options.scales = m_docks->stepPlot().scales();
    options.step = m_workbench.session.cursor();
    return options;
}

void MainWindow::ask(const QString& whatIsLost, const std::function<void()>& proceed)
{
    if (findChild<QMessageBox*>("question"))
        return; // A slider that is being dragged would ask at every notch.
    auto* const box =
        new QMessageBox(QMessageBox::Warning, tr("Go On?"), whatIsLost, QMessageBox::Cancel, this);
    box->setObjectName("question");
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(box->addButton(tr("Go On"), QMessageBox::DestructiveRole), &QPushButton::clicked, this, proceed,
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
        m_workbench.jobs.unlessWorkIsLost(AtRisk::Everything, [this] {
            m_mayClose = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
    }
    event->setAccepted(m_mayClose);
    if (m_mayClose) {
        m_workbench.jobs.stop();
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
