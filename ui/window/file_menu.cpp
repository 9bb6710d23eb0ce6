#include "ui/window/file_menu.h"

#include "core/formats/arrays/cell_values.h"
#include "core/formats/path_csv.h"
#include "core/records/run_writer.h"
#include "ui/common/wording.h"
#include "ui/export/export.h"
#include "ui/export/export_dialog.h"
#include "ui/export/figure.h"
#include "ui/map/shading.h"
#include "ui/model/comparison/standings.h"
#include "ui/model/workbench.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QClipboard>
#include <QGuiApplication>

namespace astarscope::ui {

FileMenu::FileMenu(QWidget* window, Workbench& workbench,
                   std::function<FigureOptions(FigureOptions)> withView)
    : QMenu("&File", window), m_workbench(workbench), m_withView(std::move(withView))
{
    addOpening();
    addSeparator();
    addSaving();
    addSeparator();
    addAction("&Quit", QKeySequence("Ctrl+Q"), window, &QWidget::close);
    addCopying();
}

void FileMenu::addOpening()
{
    m_open = addAction(iconOf(icons::open), "&Open…", QKeySequence::Open, this, [this] {
        std::string patterns = "*.jsonl *.scen *.pickle *.pkl";
        for (const std::string_view extension : modelExtensions)
            patterns += concat(" *", extension);
        for (const std::string_view extension : mapExtensions())
            patterns += concat(" *", extension);
        askToOpen(parentWidget(), "Open a Map, Runs or a Model",
                  textOf("Maps, runs, snapshots and models (", patterns, ")"),
                  [this](const QStringList& paths) { m_workbench.files.open(paths); });
    });
    m_open->setIconText("Open");
    addAction("Open a &Folder…", QKeySequence("Ctrl+Shift+O"), this, [this] {
        askForFolder(parentWidget(), "Open a Folder of Maps",
                     [this](const QString& path) { m_workbench.files.open({path}); });
    });

    QAction* const costs = addAction("Open &Costs…", this, [this] {
        askToOpen(parentWidget(), "Open the Costs of the Map's Cells",
                  "Arrays, grids of numbers and grey images (*.npy *.npz *.csv *.tsv *.txt *.png *.pgm "
                  "*.tif *.tiff *.bmp)",
                  [this](const QStringList& paths) { m_workbench.document.openCosts(paths.front()); });
    });
    QAction* const heuristic = addAction("Open a &Heuristic…", this, [this] {
        askToOpen(parentWidget(), "Open a Heuristic for the Map's Cells", "NumPy arrays (*.npy)",
                  [this](const QStringList& paths) { m_workbench.document.openHeuristic(paths.front()); });
    });
    for (QAction* action : {costs, heuristic})
        enableWhen(action, [this] {
            return m_workbench.jobsInFront().showsDocument() && m_workbench.document.hasEnds();
        });

    QMenu* const recentMenu = addMenu("Open &Recent");
    recentMenu->setObjectName("recent");
    connect(this, &QMenu::aboutToShow, recentMenu, [this, recentMenu] {
        recentMenu->clear();
        recentMenu->setEnabled(!recent.isEmpty());
        for (const QString& path : recent)
            recentMenu->addAction(withoutMnemonics(textOf(path.toStdString())), this,
                                  [this, path] { m_workbench.files.open({path}); });
    });
    connect(&m_workbench.files, &FileOpener::opened, this, [this](const QString& path) {
        constexpr int mostRecent = 10;
        recent.removeAll(path);
        recent = QStringList{path} + recent.mid(0, mostRecent - 1);
    });
    addAction("&Search Example", this, [this] { m_workbench.examples.openSearch(); });
    addAction("&Guide Example", this, [this] { m_workbench.examples.openGuide(); });
    addAction("P&icture Example", this, [this] { m_workbench.examples.openPicture(); });
    addAction("Re&tention Example", this, [this] { m_workbench.examples.openRetention(); });
    addAction("Profi&le Example", this, [this] { m_workbench.examples.openProfile(); });
}

void FileMenu::addSaving()
{
    QAction* const run = addAction("Save R&un…", QKeySequence::Save, this, [this] {
        // The dialog has asked before anything is replaced.
        save("Save Run", "run", "Run files (*.jsonl)",
             [records = session().focusedEntry()->records](const auto& file) {
                 RunWriter(file, 0, true).append(*records);
             });
    });
    enableWhen(run, [this] { return session().focusedEntry() && session().focusedEntry()->records; });
    enableWhen(addAction("Save &Map…", QKeySequence("Ctrl+Shift+S"), this, &FileMenu::saveMap),
               [this] { return m_workbench.document.problem().map != nullptr; });
    enableWhen(addAction("Sa&ve Costs…", this, &FileMenu::saveCosts), [this] {
        return m_workbench.document.problem().map && !m_workbench.document.problem().map->costs.empty();
    });
    enableWhen(addAction("Save &Path…", QKeySequence("Ctrl+Shift+P"), this, &FileMenu::savePath), [this] {
        const Run* const focused = session().focusedRun();
        return focused && focused->search() && focused->search()->status() == SearchStatus::Found;
    });
    m_export = addAction(iconOf(icons::exportFile), "&Export…", QKeySequence("Ctrl+E"), this,
                         &FileMenu::askToExport);
    m_export->setIconText("Export");
    enableWhen(m_export, [this] {
        return comparison() || (session().focusedRun() && session().focusedRun()->start());
    });
}

void FileMenu::addCopying()
{
    const auto add = [this](const QString& text, const QKeySequence& keys, const std::string& plot) {
        QAction* const action = makeAction(this, text, keys, [this, plot] {
            const FigureRuns shown = runsOnShow();
            FigureOptions options = m_withView(figure);
            options.plot = plot.empty() ? shown.usualPlot() : plot;
            exportTo({}, shown, options);
        });
        enableWhen(action, [this] { return m_export->isEnabled(); });
        m_copies << action;
    };
    add("&Copy the Plot", QKeySequence("Ctrl+Shift+C"), "");
    add("Copy the &Map", QKeySequence("Ctrl+Shift+M"), "map");
}

void FileMenu::enableWhen(QAction* action, const std::function<bool()>& isPossible)
{
    const auto enable = [=] { action->setEnabled(isPossible()); };
    for (const Session* each : m_workbench.sessions())
        connect(each, &Session::changed, action, enable);
    connect(&m_workbench.mode, &ModeSwitch::changed, action, enable);
    enable();
}

void FileMenu::save(const QString& title, const QString& name, const QString& filter,
                    const std::function<void(const std::filesystem::path&)>& write,
                    const std::function<void()>& done)
{
    askToSave(parentWidget(), title, name, {filter}, [=, this](const QString& path) {
        m_workbench.saver.save(
            path, [=](const TaskLink&) { write(toPath(path)); }, done);
    });
}

void FileMenu::saveMap()
{
    const Problem problem = m_workbench.document.problem();
    save(
        "Save Map", fromPath(std::filesystem::path(problem.name).stem()) + "-edited", "PNG image (*.png)",
        [=](const auto& file) { writeMapImage(file, *problem.map); },
        [=, this] { m_workbench.document.markWallsSaved(problem.map); });
}

void FileMenu::saveCosts()
{
    const Problem problem = m_workbench.document.problem();
    save(
        "Save Costs", fromPath(std::filesystem::path(problem.name).stem()) + "-costs", "NumPy array (*.npy)",
        [=](const auto& file) { writeCostMap(file, *problem.map); },
        [=, this] { m_workbench.document.markCostsSaved(problem.map); });
}

void FileMenu::savePath()
{
    const Session::Entry& entry = *session().focusedEntry();
    const SearchReplay& search = *entry.steps()->search();
    const auto frame = m_workbench.jobsInFront().showsDocument() && !entry.isPinned
                           ? m_workbench.document.reading().frame
                           : std::nullopt;
    save("Save Path", "path", "CSV table (*.csv)",
         [frame, cells = search.pathAt(search.steps())](const auto& file) {
             writePathCsv(file, cells, frame);
         });
}

void FileMenu::askToExport()
{
    if (comparison() && figure.plot == "steps") // It was chosen on another screen.
        figure.plot.clear();
    const auto exportChosen = [this](const QString& path, const FigureRuns& runs,
                                     const FigureOptions& options, const QStringList& names) {
        figure = options;
        rename(names);
        exportTo(path, runs, options);
    };
    showExportDialog(parentWidget(), runsOnShow(),
                     comparison() ? modelsOf(*comparison()) : session().namedRuns(), m_withView(figure),
                     exportChosen);
}

void FileMenu::rename(const QStringList& names)
{
    if (comparison())
        return m_workbench.comparison.renameModels(names);
    for (int index = 0; index < std::min<qsizetype>(names.size(), std::ssize(session().entries())); ++index) {
        if (!names[index].isEmpty())
            session().rename(index, names[index]);
    }
}

FigureRuns FileMenu::runsOnShow() const
{
    FigureRuns shown = FigureRuns::of(session());
    shown.comparison = comparison();
    if (shown.mainMap) {
        const GridSize size = shown.searches[*shown.mainMap].run->search()->start().map.size;
        if (const auto shading = shadeFinding(m_workbench.inspectorInFront(), size))
            shown.shading = std::make_shared<Shading>(*shading);
    }
    return shown;
}

/// Without a path, it goes to the clipboard.
void FileMenu::exportTo(const QString& path, const FigureRuns& runs, const FigureOptions& options)
{
    m_workbench.saver.save(path.isEmpty() ? "the figure to the clipboard" : path, [=](const TaskLink& link) {
        if (!path.isEmpty())
            return exportFigure(runs, toPath(path), options, link);
        link.post(
            [image = Figure(runs, options).image(link)] { QGuiApplication::clipboard()->setImage(image); });
    });
}

Session& FileMenu::session() const
{
    return m_workbench.jobsInFront().session();
}

std::shared_ptr<const Comparison> FileMenu::comparison() const
{
    return m_workbench.mode.get() == Mode::Compare ? m_workbench.comparison.result() : nullptr;
}

} // namespace astarscope::ui
