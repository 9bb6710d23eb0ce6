#pragma once

#include "ui/export/figure_options.h"

#include <QMenu>

#include <filesystem>

namespace astarscope {
struct Comparison;
}

namespace astarscope::ui {

struct FigureRuns;
struct Workbench;
class Session;

/// Opening, saving and exporting, with their dialogs and the recent files.
class FileMenu : public QMenu {
    Q_OBJECT

public:
    /// `withView` adds to some options the layers and scales that the window has on show.
    FileMenu(QWidget* window, Workbench& workbench, std::function<FigureOptions(FigureOptions)> withView);

    QAction* openAction() const { return m_open; }
    QAction* exportAction() const { return m_export; }
    QList<QAction*> copyActions() const { return m_copies; }

    QStringList recent;
    FigureOptions figure; ///< As last chosen.

private:
    void addOpening();
    void addSaving();
    void addCopying();
    void enableWhen(QAction* action, const std::function<bool()>& isPossible);
    /// Asks for a path, and then has the saver write there.
    void save(const QString& title, const QString& name, const QString& filter,
              const std::function<void(const std::filesystem::path&)>& write,
              const std::function<void()>& done = {});
    void saveMap();
    void saveCosts();
    void savePath();
    void askToExport();
    void rename(const QStringList& names);
    FigureRuns runsOnShow() const;
    void exportTo(const QString& path, const FigureRuns& runs, const FigureOptions& options);
    Session& session() const;
    /// Null unless its screen is in front.
    std::shared_ptr<const Comparison> comparison() const;

    Workbench& m_workbench;
    std::function<FigureOptions(FigureOptions)> m_withView;
    QAction* m_open = nullptr;
    QAction* m_export = nullptr;
    QList<QAction*> m_copies;
};

} // namespace astarscope::ui
