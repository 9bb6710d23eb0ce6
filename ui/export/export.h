#pragma once

#include "core/runs/run.h"
#include "ui/plot/plot_scales.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace astarscope::ui {

enum class Panel { Steps, Epochs, Map, All };

constexpr Names<4> enumNames(Panel)
{
    return {"steps", "epochs", "map", "all"};
}

struct FigureOptions {
    std::optional<Panel> panel; ///< If unset: the map for a GIF, epochs for training, and otherwise steps.
    double widthMm = 183;
    std::optional<double> heightMm; ///< Follows from the width if unset.
    int dotsPerInch = 300;          ///< Of a PNG, and of the map's bitmap in a PDF or SVG.
    PlotScales scales;
};

/// Exports runs as PNG, PDF, SVG, CSV or GIF, by the path's extension. It does what needs the UI thread at
/// once, and returns the rest, which writes the file and may run on any thread.
/// Both throw InputError or FileError.
[[nodiscard]] std::function<void()> prepareExport(const std::vector<std::shared_ptr<const Run>>& runs,
                                                  const std::filesystem::path& path,
                                                  const FigureOptions& options);

} // namespace astarscope::ui
