#pragma once

#include <QIcon>

namespace astarscope::ui {

enum class Glyph { First, Back, Play, Pause, Forward, Last };

/// Drawn on demand in the theme's text colour, so it suits any theme and any pixel ratio.
QIcon iconOf(Glyph glyph);

} // namespace astarscope::ui
