#pragma once

#include "ui/model/runs/session.h"
#include "ui/model/settings/settings.h"

namespace astarscope::ui {

/// A remedy as a button words it, with the settings that apply it.
struct Retry {
    QString label;
    Settings settings;
};

/// The settings with which a run that ran out of memory, or is projected to, would fit, best first. There
/// are none for a run that the window cannot repeat: one that brought its own costs or data.
std::vector<Retry> retriesFor(const Session& session, int index, const Settings& current);

} // namespace astarscope::ui
