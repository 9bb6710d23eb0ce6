#pragma once

#include "ui/export/export.h"
#include "ui/model/run_facts.h"

namespace astarscope::ui {

enum class FigureFormat { Png, Pdf, Svg };

constexpr Names<3> enumNames(FigureFormat)
{
    return {".png", ".pdf", ".svg"};
}

/// A map above a memory plot. Either may be absent.
struct Figure {
    Runs runs;
    const SearchReplay* search = nullptr;
};

/// The bytes of the file: on white, with no cursor. Needs the UI thread.
std::string renderFigure(const Figure& figure, FigureFormat format, const FigureOptions& options);

} // namespace astarscope::ui
