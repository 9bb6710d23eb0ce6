#pragma once

#include "ui/export/figure_runs.h"

class QWidget;

namespace astarscope::ui {

/// A path, or nothing for the clipboard. `names` has one for each run of the session, empty where none was
/// typed.
using ExportWanted = std::function<void(const QString& path, const FigureRuns& runs,
                                        const FigureOptions& options, const QStringList& names)>;

/// Shows a figure as it will be exported, beside its options.
void showExportDialog(QWidget* parent, FigureRuns runs, const NamedRuns& ofSession,
                      const FigureOptions& options, ExportWanted exportWanted);

} // namespace astarscope::ui
