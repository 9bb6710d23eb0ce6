#pragma once

#include "ui/common/task_group.h"
#include "ui/export/figure_runs.h"

#include <QDialog>

class QLabel;
class QPushButton;

namespace astarscope::ui {

class FigureForm;

/// Shows a figure as it will be exported, beside its options.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, FigureRuns runs, const NamedRuns& ofSession, const FigureOptions& options);

signals:
    /// A path, or nothing for the clipboard. `names` has one for each run of the session, empty where none
    /// was typed.
    void exportWanted(const QString& path, const FigureRuns& runs, const FigureOptions& options,
                      const QStringList& names);

private:
    FigureRuns renamedRuns() const;
    void drawPreview();
    void showProblem(const QString& message);
    void askForFile();

    FigureRuns m_runs;
    std::vector<int> m_colours; ///< Of the session's runs, by which they are known in the figure.
    FigureForm* m_form;
    QLabel* m_preview;
    QList<QPushButton*> m_exportButtons;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
