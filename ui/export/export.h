#pragma once

#include "core/runs/run.h"
#include "ui/export/figure_options.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace astarscope::ui {

struct Shading;

/// What there is to export. None of its runs may change any more.
struct FigureRuns {
    using Shared = std::shared_ptr<const Run>;

    std::vector<Shared> searches; ///< The runs that have steps, with one search out of each training.
    std::vector<Shared> trainings;
    Shared onMap;
    std::shared_ptr<const Shading> shading; ///< Takes the place of the options' field.

    /// A training gives the hardest search of `epoch`, or else its latest. The map shows the search that got
    /// furthest. Throws InputError if no training kept a search of that epoch.
    static FigureRuns of(const std::vector<Shared>& runs, std::optional<std::int32_t> epoch = std::nullopt);

    bool has(Panel panel) const;
    Panel usualPanel() const { return trainings.empty() ? Panel::Steps : Panel::Epochs; }
};

/// Exports as PNG, PDF, SVG, CSV or GIF, by the path's extension. It does what needs the UI thread at once,
/// and returns the rest, which writes the file and may run on any thread. Both throw InputError or FileError.
[[nodiscard]] std::function<void()> prepareExport(const FigureRuns& runs, const std::filesystem::path& path,
                                                  FigureOptions options);

} // namespace astarscope::ui
