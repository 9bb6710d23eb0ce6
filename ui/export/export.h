#pragma once

#include "ui/common/task_group.h"
#include "ui/export/figure_runs.h"

#include <filesystem>

namespace astarscope::ui {

/// Whether exportFigure() could have written the file. Its images carry a mark.
bool holdsExport(const std::filesystem::path& path);

bool canBeAnimated(const FigureRuns& runs, const std::string& plot);

/// As PNG, PDF, SVG, CSV or GIF, or a comparison's tables as Markdown or LaTeX, by the path's extension.
/// Throws InputError, FileError or TaskStopped, and then leaves the path as it was.
void exportFigure(const FigureRuns& runs, const std::filesystem::path& path, FigureOptions options,
                  const TaskLink& link = {});

} // namespace astarscope::ui
