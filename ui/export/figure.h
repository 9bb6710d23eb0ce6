#pragma once

#include "ui/export/export.h"
#include "ui/model/runs/run_facts.h"

#include <QImage>

// Figures are on white, with no cursor. Drawing them needs the UI thread, and options that name a panel.
namespace astarscope::ui {

/// Throws InputError for a size out of range, or a panel that the runs lack.
void checkFigure(const FigureRuns& runs, const FigureOptions& options);

QImage renderImage(const FigureRuns& runs, const FigureOptions& options);
std::string renderPdf(const FigureRuns& runs, const FigureOptions& options);
std::string renderSvg(const FigureRuns& runs, const FigureOptions& options);

/// The search from its start to its end, at a screen's resolution.
std::vector<QImage> renderFrames(const FigureRuns& runs, const FigureOptions& options);

} // namespace astarscope::ui
