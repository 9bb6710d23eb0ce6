#include "ui/main_window.h"

#include "ui/export/export.h"
#include "ui/map/map_view.h"
#include "ui/panels/doctor_dialog.h"
#include "ui/panels/event_list.h"
#include "ui/panels/memory_panel.h"
#include "ui/panels/settings_bar.h"
#include "ui/panels/transport_bar.h"
#include "ui/panels/verdict_bar.h"
#include "ui/plot/memory_plot.h"
#include "ui/wording.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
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

} // namespace

MainWindow::MainWindow()
    : m_settings(new SettingsBar(m_workbench)),
      m_errors(new NoticeBar(NoticeBar::Tone::Error)),
      m_transport(new TransportBar(m_workbench.session(), m_workbench.player())),
      m_plot(new MemoryPlot(m_workbench.session(), m_workbench.player())),
      m_mapStatus(new QLabel),
      m_deviceBadge(new QLabel)
{
    setWindowIcon(QIcon(":/resources/astarscope.svg"));
    setAcceptDrops(true);
    resize(QSize(1400, 960).boundedTo(screen()->availableSize()));
    layOutViews();
    buildMenus();
    connectNotices();
}

MainWindow::~MainWindow()
{
    // The views refer to the workbench, which as a member would otherwise go first.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::layOutViews()
{
    auto* const map = new MapView(m_workbench);
    auto* const centre = new QWidget;
    auto* const column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addWidget(m_errors);
    column->addWidget(new VerdictBar(m_workbench));
    column->addWidget(map, 1);
    column->addWidget(m_transport);
    setCentralWidget(centre);
    map->setFocus();

    const auto addDock = [this](const QString& title, QWidget* view, Qt::DockWidgetArea area) {
        auto* const dock = new QDockWidget(title);
        dock->setObjectName(title);
        dock->setWidget(view);
        addDockWidget(area, dock, Qt::Vertical);
        return dock;
    };
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    QDockWidget* const memory =
        addDock(tr("At the cursor"), new MemoryPanel(m_workbench.session()), Qt::RightDockWidgetArea);
    QDockWidget* const plot = addDock(tr("Memory per step"), m_plot, Qt::BottomDockWidgetArea);
    connect(m_plot, &QWidget::windowTitleChanged, plot, &QWidget::setWindowTitle);
    // A low screen has no room for a third row.
    const bool isLow = height() < 850;
    QDockWidget* const events =
        addDock(tr("Events"), new EventList(m_workbench.session(), m_workbench.player()),
                isLow ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea);
    resizeDocks({memory}, {360}, Qt::Horizontal);
    resizeDocks({plot, events}, {height() * (isLow ? 36 : 29) / 100, 110}, Qt::Vertical);

    m_errors->setObjectName("errors");
    m_deviceBadge->setObjectName("deviceBadge");
    m_deviceBadge->setTextFormat(Qt::PlainText);
    m_mapStatus->setTextFormat(Qt::PlainText);
    m_mapStatus->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_deviceBadge->setIndent(20);
    statusBar()->addWidget(m_mapStatus, 1);
    statusBar()->addPermanentWidget(m_deviceBadge);
}

void MainWindow::buildMenus()
{
    QMenu* const file = menuBar()->addMenu(tr("&File"));
    QAction* const open = file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::askToOpen);
    file->addAction(tr("Open the E&xample"), &m_workbench, &Workbench::openExample);
    file->addSeparator();
    QAction* const save = file->addAction(tr("&Save Run…"), QKeySequence::Save, this, [this] {
        askToSave(tr("Save Run"), "run", {tr("Run files (*.jsonl)")},
                  [this](const QString& path) { m_workbench.saveRun(path); });
    });
    QAction* const exportPlot = file->addAction(tr("&Export…"), QKeySequence("Ctrl+E"), this, [this] {
        askToSave(
            tr("Export the Memory Plot"), "memory",
            {tr("PNG image (*.png)"), tr("PDF figure (*.pdf)"), tr("SVG figure (*.svg)"),
             tr("CSV table (*.csv)")},
            [this](const QString& path) { m_workbench.exportPlot(path, {.scales = m_plot->scales()}); });
    });
    file->addSeparator();
    file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);

    QMenu* const search = menuBar()->addMenu(tr("&Search"));
    QAction* const run = search->addAction(tr("&Run"), QKeySequence("Ctrl+R"), this, [this] {
        if (m_settings->applyBudget())
            m_workbench.run();
    });
    QAction* const stop = search->addAction(tr("&Stop"), Qt::Key_Escape, &m_workbench, &Workbench::stop);
    search->addSeparator();
    search->addActions(m_transport->actions());

    QMenu* const view = menuBar()->addMenu(tr("&View"));
    for (const QDockWidget* dock : findChildren<QDockWidget*>())
        view->addAction(dock->toggleViewAction());
    QMenu* const help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Devices and Self-Check…"), this, [this] { (new DoctorDialog(this))->show(); })
        ->setObjectName("doctor");

    m_settings->setMovable(false);
    m_settings->toggleViewAction()->setVisible(false);
    QAction* const firstSetting = m_settings->actions().front();
    m_settings->insertAction(firstSetting, open);
    m_settings->insertSeparator(firstSetting);
    m_settings->addSeparator();
    m_settings->addActions({run, stop, exportPlot});
    addToolBar(m_settings);

    const auto enableActions = [=, this] {
        run->setEnabled(m_workbench.map() != nullptr);
        stop->setEnabled(m_workbench.isRunning());
        save->setEnabled(m_workbench.canSaveRun());
        exportPlot->setEnabled(m_workbench.session().focusedRun() != nullptr);
    };
    connect(&m_workbench.session(), &Session::changed, run, enableActions);
    connect(&m_workbench, &Workbench::runningChanged, run, enableActions);
    enableActions();
}

void MainWindow::connectNotices()
{
    const auto showError = [this](const QString& message) { m_errors->setNotice(tr("Error: ") + message); };
    connect(&m_workbench, &Workbench::failed, m_errors, showError);
    connect(m_settings, &SettingsBar::rejected, m_errors, showError);
    connect(&m_workbench, &Workbench::settingsChanged, m_errors, &QWidget::hide);
    connect(&m_workbench, &Workbench::runsReplaced, m_errors, &QWidget::hide);
    connect(&m_workbench, &Workbench::deviceFailed, m_errors, [this](const QString& message) {
        m_errors->setNotice(tr("The GPU failed: ") + message, tr("Use the CPU"), [this] {
            Settings settings = m_workbench.settings();
            settings.device = "cpu";
            m_workbench.setSettings(settings);
            m_workbench.run();
        });
    });
    connect(&m_workbench, &Workbench::saved, statusBar(), [this](const QString& path) {
        constexpr int milliseconds = 6000;
        statusBar()->showMessage(tr("Saved ") + path, milliseconds);
    });
    connect(&m_workbench, &Workbench::deviceChanged, m_deviceBadge, [this] { showStatus(); });
    connect(&m_workbench, &Workbench::runningChanged, m_deviceBadge, [this] { showStatus(); });
    refreshWith(m_workbench.session(), m_deviceBadge, [this] { showStatus(); });
}

void MainWindow::showStatus()
{
    const OpenMap* const map = m_workbench.map();
    const Run* const run = m_workbench.session().focusedRun();
    const std::string name = map ? map->name : run && run->search() ? run->search()->start().mapName : "";
    setWindowTitle(words(name, name.empty() ? "" : " – ", "AstarScope").replace("[*]", "[*][*]"));

    if (!map && run && run->start()) {
        m_mapStatus->setText(run->end()                ? tr("A recorded run, with settings of its own.")
                             : m_workbench.isRunning() ? tr("The run file has no end yet: following it.")
                                                       : tr("The run file has no end."));
        m_deviceBadge->setText(
            words("Recorded on ", run->start()->deviceId, ", ", nameOf(run->start()->memory)));
        m_deviceBadge->setToolTip(toolTipOf(words(run->start()->deviceName)));
        return;
    }
    m_mapStatus->setText(map ? words("Click places the start, right-click the goal.  ", map->description)
                             : QString());
    m_mapStatus->setToolTip(map ? toolTipOf(words(map->description)) : QString());
    const std::optional<DeviceChoice>& device = m_workbench.device();
    m_deviceBadge->setText(device ? words(device->info.kind == DeviceKind::Cpu ? "CPU" : device->info.name,
                                          ", ", nameOf(device->info.memory),
                                          device->reason.empty() ? "" : concat(" (", device->reason, ")"))
                                  : QString());
    m_deviceBadge->setToolTip(device ? toolTipOf(words(device->info.name)) : QString());
}

void MainWindow::askToOpen()
{
    auto* const dialog = new QFileDialog(this, tr("Open a Map, Runs or a Model"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters({tr("Maps, runs and models (*.png *.pgm *.pbm *.ppm *.bmp *.jpg *.jpeg *.tif "
                               "*.tiff *.jsonl *.safetensors *.ckpt)"),
                            tr("All files (*)")});
    connect(dialog, &QFileDialog::filesSelected, &m_workbench, &Workbench::open);
    dialog->open();
}

void MainWindow::askToSave(const QString& title, const QString& name, const QStringList& filters,
                           const std::function<void(QString)>& save)
{
    auto* const dialog = new QFileDialog(this, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    // The extension is always on show, or a native dialog would not ask before replacing that file.
    const auto useExtensionOf = [dialog, name](const QString& filter) {
        const QString typed =
            dialog->isVisible() ? QFileInfo(dialog->selectedFiles().value(0)).completeBaseName() : QString();
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
        dialog->selectFile((typed.isEmpty() ? name : typed) + '.' + dialog->defaultSuffix());
    };
    useExtensionOf(filters.front());
    connect(dialog, &QFileDialog::filterSelected, dialog, useExtensionOf);
    connect(dialog, &QFileDialog::fileSelected, this, save);
    dialog->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFilesIn(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_workbench.open(localFilesIn(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace astarscope::ui
