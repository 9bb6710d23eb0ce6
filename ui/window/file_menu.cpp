#include "ui/window/file_menu.h"

#include "core/formats/path_csv.h"
#include "core/runs/run_writer.h"
#include "ui/common/wording.h"
#include "ui/export/export_dialog.h"
#include "ui/export/figure.h"
#include "ui/map/shading.h"
#include "ui/model/examples.h"
#include "ui/model/workbench.h"
#include "ui/widgets/file_dialogs.h"

#include <QClipboard>
#include <QGuiApplication>

namespace astarscope::ui {

FileMenu::FileMenu(QWidget* window, Workbench& workbench,
                   std::function<FigureOptions(FigureOptions)> withView)
    : QMenu(tr("&File"), window), m_workbench(workbench), m_withView(std::move(withView))
{
    addOpening();
    addSeparator();
    addSaving();
    addSeparator();
    addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), window, &QWidget::close);
    addCopying();
}

void FileMenu::addOpening()
{
    m_open = addAction(tr("&Open…"), QKeySequence::Open, this, [this] {
        std::string patterns = "*.jsonl";
        for (const std::string_view extension : modelExtensions)
            patterns += concat(" *", extension);
        for (const std::string_view extension : mapExtensions())
            patterns += concat(" *", extension);
        askToOpen(parentWidget(), tr("Open a Map, Runs or a Model"),
                  textOf("Maps, runs and models (", patterns, ")"),
                  [this](const QStringList& paths) { m_workbench.files.open(paths); });
    });
    addAction(tr("Open a &Folder…"), QKeySequence("Ctrl+Shift+O"), this, [this] {
        askForFolder(parentWidget(), tr("Open a Folder of Maps"),
                     [this](const QString& path) { m_workbench.files.open({path}); });
    });

    QMenu* const recentMenu = addMenu(tr("Open &Recent"));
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
    addAction(tr("&Search Example"), this, [this] { openSearchExample(m_workbench); });
    addAction(tr("Re&tention Example"), this, [this] { openRetentionExample(m_workbench); });
}

void FileMenu::addSaving()
{
    const Session& session = m_workbench.session;
    QAction* const run = addAction(tr("Save R&un…"), QKeySequence::Save, this, [this, &session] {
        askToSave(parentWidget(), tr("Save Run"), "run", {tr("Run files (*.jsonl)")},
                  [this, records = session.focusedEntry()->records](const QString& path) {
                      m_workbench.saver.save(
                          path, [records, file = toPath(path)] { RunWriter(file).append(*records); });
                  });
    });
    enableWhen(run, [&session] { return session.focusedEntry() && session.focusedEntry()->records; });
    enableWhen(addAction(tr("Save &Map…"), QKeySequence("Ctrl+Shift+S"), this, &FileMenu::saveMap),
               [this] { return m_workbench.document.problem().map != nullptr; });
    enableWhen(addAction(tr("Save &Path…"), QKeySequence("Ctrl+Shift+P"), this, &FileMenu::savePath),
               [&session] {
                   const Run* const focused = session.focusedRun();
                   return focused && focused->search() && focused->search()->status() == SearchStatus::Found;
               });
    m_export = addAction(tr("&Export…"), QKeySequence("Ctrl+E"), this, &FileMenu::showExportDialog);
    enableWhen(m_export, [&session] { return session.focusedRun() && session.focusedRun()->start(); });
}

void FileMenu::addCopying()
{
    const auto add = [this](const QString& text, const QKeySequence& keys, std::optional<Panel> panel) {
        auto* const action = new QAction(text, this);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, [this, panel] {
            const FigureRuns shown = runsOnShow();
            FigureOptions options = m_withView(figure);
            options.panel = panel.value_or(shown.usualPanel());
            copy(shown, options);
        });
        enableWhen(action, [this] { return m_export->isEnabled(); });
        m_copies << action;
    };
    add(tr("&Copy the Plot"), QKeySequence("Ctrl+Shift+C"), std::nullopt);
    add(tr("Copy the &Map"), QKeySequence("Ctrl+Shift+M"), Panel::Map);
}

void FileMenu::enableWhen(QAction* action, const std::function<bool()>& isPossible)
{
    const auto enable = [=] { action->setEnabled(isPossible()); };
    connect(&m_workbench.session, &Session::changed, action, enable);
    enable();
}

void FileMenu::saveMap()
{
    const Problem problem = m_workbench.document.problem();
    askToSave(parentWidget(), tr("Save Map"),
              fromPath(std::filesystem::path(problem.name).stem()) + "-edited", {tr("PNG image (*.png)")},
              [this, map = problem.map](const QString& path) {
                  m_workbench.saver.save(
                      path, [map, file = toPath(path)] { writeMapImage(file, *map); },
                      [this, map] { m_workbench.document.markSaved(map); });
              });
}

void FileMenu::savePath()
{
    const Session::Entry& entry = *m_workbench.session.focusedEntry();
    const SearchReplay& search = *entry.steps()->search();
    const auto frame = m_workbench.jobs.showsDocument() && !entry.isPinned
                           ? m_workbench.document.reading().frame
                           : std::nullopt;
    askToSave(parentWidget(), tr("Save Path"), "path", {tr("CSV table (*.csv)")},
              [this, frame, cells = search.pathAt(search.steps())](const QString& path) {
                  m_workbench.saver.save(path,
                                         [=, file = toPath(path)] { writePathCsv(file, cells, frame); });
              });
}

void FileMenu::showExportDialog()
{
    const FigureRuns shown = runsOnShow();
    auto* const dialog = new ExportDialog(parentWidget(), shown, m_withView(figure));
    connect(dialog, &ExportDialog::copyWanted, this, [=, this] { copy(shown, figure = dialog->options()); });
    connect(dialog, &ExportDialog::saveWanted, this, [=, this](const QString& path) {
        figure = dialog->options();
        reportingErrors([&] { m_workbench.saver.save(path, prepareExport(shown, toPath(path), figure)); });
    });
    dialog->open();
}

FigureRuns FileMenu::runsOnShow() const
{
    const Session& session = m_workbench.session;
    const std::vector<FigureRuns::Shared> runs = session.snapshot();
    FigureRuns shown;
    for (int index = 0; index < std::ssize(runs); ++index) {
        const FigureRuns::Shared steps =
            runs[index]->training() ? session.entries()[index].steps() : runs[index];
        if (runs[index]->training())
            shown.trainings.push_back(runs[index]);
        if (steps->start() && !steps->training())
            shown.searches.push_back(steps);
        if (index == session.focus() && steps->search())
            shown.onMap = steps;
    }
    if (shown.onMap) {
        if (const auto shading = shadeFinding(m_workbench.inspector, shown.onMap->search()->start().map.size))
            shown.shading = std::make_shared<Shading>(*shading);
    }
    return shown;
}

void FileMenu::copy(const FigureRuns& shown, const FigureOptions& options)
{
    reportingErrors([&] {
        checkFigure(shown, options);
        QGuiApplication::clipboard()->setImage(renderImage(shown, options));
        emit m_workbench.notices.saved(tr("the figure to the clipboard"));
    });
}

void FileMenu::reportingErrors(const std::function<void()>& work)
{
    QGuiApplication::setOverrideCursor(Qt::WaitCursor);
    try {
        work();
    } catch (const std::exception& error) {
        emit m_workbench.notices.failed(plainText(error.what()));
    }
    QGuiApplication::restoreOverrideCursor();
}

} // namespace astarscope::ui
