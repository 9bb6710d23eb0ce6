#pragma once

#include "ui/common/tone.h"

#include <QIcon>

namespace astarscope::ui {

enum class Icon : std::uint8_t {
    Search,
    Train,
    Profile,
    Compare,
    Add,
    Remove,
    Copy,
    Open,
    Export,
    Play,
    Pause,
    Stop,
    First,
    Last,
    Back,
    Forward,
    Down,
    Resume,
    Live,
    Pin,
    Inspect,
    Start,
    Goal,
    Wall,
    Cost,
    Erase,
    Layers,
    SideBySide,
    ZoomIn,
    ZoomOut,
    Fit,
    Close,
    Note,
    Busy,
    Success,
    Warning,
    Failure
};

/// Drawn on demand, so that it suits any theme and any pixel ratio. It is in the accent colour while checked.
QIcon iconOf(Icon icon);
/// For a button that is filled with the accent colour.
QIcon iconOnAccent(Icon icon);
QIcon iconOf(Tone tone);

} // namespace astarscope::ui
