#pragma once

#include "ui/export/figure_options.h"
#include "ui/model/comparison/compare_choices.h"
#include "ui/model/settings/settings.h"
#include "ui/widgets/theme.h"

#include <QStringList>

namespace astarscope::ui {

/// What the window remembers from one start to the next.
struct Preferences {
    Settings settings;
    Theme theme = Theme::System;
    bool prefersLive = true;
    FigureOptions figure; ///< Its layers and scales are the window's too.
    QStringList recent;
    QByteArray geometry;
    std::array<QByteArray, 4> panels; ///< By Mode.
    CompareChoices comparison;        ///< Of its models, only those that have files are kept.

    /// A value that is missing or makes no sense keeps its default.
    static Preferences read(const QString& file);

    /// Keys that this version does not know stay in the file.
    void write(const QString& file) const;
};

} // namespace astarscope::ui
