#pragma once

#include "ui/common/tone.h"

#include <QIcon>

namespace astarscope::ui {

struct Icon {
    const char* path; ///< In SVG's notation, within a square of 20.
    bool isFilled = false;
};

namespace icons {
constexpr Icon search{
    "M3 16h4V9h6V4h3 M3 16m-1.2 0a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0 M14.5 1.8L17 4l-2.5 2.2"};
constexpr Icon train{"M3 3v14h14 M6 5c1 6 4 8.5 11 9"};
constexpr Icon profile{"M3 16.5L17 3v13.5z M3 16.5l14-8.5 M3 16.5l14-4"};
constexpr Icon compare{"M3 3v14 M3 4.5h14v3.5H3 M3 12h6v3.5H3"};
constexpr Icon add{"M10 4.5v11 M4.5 10h11"};
constexpr Icon remove{"M4.5 10h11"};
constexpr Icon copy{"M7 7h9.5v9.5H7z M13 4V3.5H3.5V13H4"};
constexpr Icon open{"M2.5 15.5v-11h5l2 2h8v9z"};
constexpr Icon exportFile{"M10 12.5V3 M6.5 6.5L10 3l3.5 3.5 M3.5 12v4.5h13V12"};
constexpr Icon play{"M6 4l10 6-10 6z", true};
constexpr Icon pause{"M5.5 4.5h2v11h-2z M12.5 4.5h2v11h-2z", true};
constexpr Icon stop{"M5.5 5.5h9v9h-9z", true};
constexpr Icon first{"M4.5 5v10 M15.5 5.5L8.5 10l7 4.5z", true};
constexpr Icon last{"M15.5 5v10 M4.5 5.5l7 4.5-7 4.5z", true};
constexpr Icon back{"M12.5 5l-5 5 5 5"};
constexpr Icon forward{"M7.5 5l5 5-5 5"};
constexpr Icon down{"M5 7.5l5 5 5-5"};
constexpr Icon resume{"M4 10a6 6 0 1 0 2-4.5 M5.5 2.5V6H9"};
constexpr Icon live{"M2 10h3.5l2.5-6 4 12 2.5-6H18"};
constexpr Icon pin{"M7 3h6 M8 3v5l-3 4h10l-3-4V3 M10 12v5.5"};
constexpr Icon inspect{"M5 3l10 7.5-4.7.8L8 16z"};
constexpr Icon start{
    "M4.5 10a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M9.3 10a.7 .7 0 1 0 1.4 0a.7 .7 0 1 0-1.4 0"};
constexpr Icon goal{"M10 3l2.1 4.7 5.1.5-3.8 3.4 1.1 5L10 14l-4.5 2.6 1.1-5-3.8-3.4 5.1-.5z"};
constexpr Icon wall{"M3 4.5h14v11H3z M3 10h14 M8 4.5V10 M12 10v5.5"};
constexpr Icon cost{"M2 16L8 5l3.5 6.4L13.5 8 18 16z M6 8.7l2 1.6 1.8-1.8"};
constexpr Icon erase{"M8 16l-4.5-4.5 8-8 5.5 5.5-7 7z M7 8l5.5 5.5 M10 16h7"};
constexpr Icon layers{"M10 3l7.5 4.2L10 11.4 2.5 7.2z M2.5 12l7.5 4.3 7.5-4.3"};
constexpr Icon sideBySide{"M2.5 4.5h15v11h-15z M10 4.5v11"};
constexpr Icon zoomIn{"M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M12.5 12.5L17 17 M6.5 8.5h4 M8.5 6.5v4"};
constexpr Icon zoomOut{"M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M12.5 12.5L17 17 M6.5 8.5h4"};
constexpr Icon fit{"M3 7.5v-4h4 M13 3.5h4v4 M17 12.5v4h-4 M7 16.5H3v-4"};
constexpr Icon close{"M5.5 5.5l9 9 M14.5 5.5l-9 9"};
constexpr Icon note{"M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0 M10 9.5v4 M10 6.5v.1"};
constexpr Icon busy{"M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0 M10 6v4l3 2"};
constexpr Icon success{"M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0 M6.5 10.3l2.5 2.5 4.5-5.3"};
constexpr Icon warning{"M10 3l8 13.5H2z M10 8.5v3.5 M10 14.3v.1"};
constexpr Icon failure{"M7 2.5h6L17.5 7v6L13 17.5H7L2.5 13V7z M7.3 7.3l5.4 5.4 M12.7 7.3l-5.4 5.4"};
} // namespace icons

/// Drawn on demand, so that it suits any theme and any pixel ratio. It is in the accent colour while checked.
QIcon iconOf(Icon icon);
/// For a button that is filled with the accent colour.
QIcon iconOnAccent(Icon icon);
QIcon iconOf(Tone tone);

} // namespace astarscope::ui
