#pragma once

#include "ui/model/runs/run_facts.h"

namespace astarscope::ui {

/// A run as every view and figure calls and colours it.
struct NamedRun {
    std::shared_ptr<const Run> run;
    QString name;
    std::optional<int> colour; ///< Its place in the theme's series.
};

using NamedRuns = std::vector<NamedRun>;

/// Fills in what is unset: short names that tell the runs apart, and colours that no other has.
NamedRuns named(NamedRuns runs);

/// A profile goes by its file's name, and by its folder's too if another of `all` has that name.
QString nameOfProfile(const QString& path, const QStringList& all);

Runs pointersTo(const NamedRuns& runs);

} // namespace astarscope::ui
