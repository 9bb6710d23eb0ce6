#pragma once

#include "ui/common/tone.h"

#include <QString>

#include <vector>

namespace astarscope::ui {

struct KeyFigure {
    QString value;   ///< "31,004"
    QString caption; ///< "steps"

    friend bool operator==(const KeyFigure&, const KeyFigure&) = default;
};

/// What one glance should tell of a run.
struct Headline {
    Tone tone = Tone::Neutral;
    QString outcome;
    std::vector<KeyFigure> figures; ///< The most important first.
    QString sentence;               ///< The same at length, for a tooltip or a screen reader.

    friend bool operator==(const Headline&, const Headline&) = default;
};

} // namespace astarscope::ui
