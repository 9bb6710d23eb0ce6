#include "ui/model/jobs/remedies.h"

#include "core/memory/size_rules.h"
#include "ui/common/wording.h"

namespace astarscope::ui {
namespace {

class RemedyList {
public:
    explicit RemedyList(Settings base) : m_base(std::move(base)) {}

    /// Returns the new remedy's settings, for the caller to change.
    Settings& add(const QString& label) { return remedies.emplace_back(Remedy{label, m_base}).settings; }

    void addBudget(const Run& run, std::int64_t bytes)
    {
        bytes = roundUp(bytes, mebibyte);
        if (bytes > run.start()->budget && bytes <= run.start()->available)
            add(textOf("Raise the budget to ", formatBytes(bytes))).budget = bytes;
    }

    std::vector<Remedy> remedies;

private:
    Settings m_base;
};

std::vector<Remedy> remediesForSearch(const Run& run, const Runs& others, Settings settings)
{
    const SearchStart& search = run.search()->start();
    const Forecast projected = forecastOf(run, others);
    if (!run.oom() && (run.end() || !projected.oomStep))
        return {};
    const bool isDense = search.options.engine == Engine::Dense;
    settings.engines = isDense ? Engines::Dense : Engines::Sparse;
    settings.costs = search.cost.empty() ? Costs::Plain : Costs::Learned;
    settings.moves = search.options.moves;
    settings.gRatio = search.options.gRatio;
    settings.maxSteps = search.options.maxSteps;
    settings.backward = search.loss != Loss::None;
    settings.budget = run.start()->budget;

    RemedyList list(settings);
    if (isDense) {
        Settings& sparse = list.add("Use sparse");
        sparse.engines = Engines::Sparse;
        sparse.budget = std::max(run.start()->budget, run.oom() ? run.oom()->sparseBudget : 0);
    }
    if (run.oom() && run.oom()->fittingSteps > 0)
        list.add(textOf("Stop by step ", groupDigits(run.oom()->fittingSteps))).maxSteps =
            run.oom()->fittingSteps;
    list.addBudget(run, std::max(projected.mostReservedBytes, run.oom() ? run.oom()->sparseBudget : 0));
    return list.remedies;
}

std::vector<Remedy> remediesForTraining(const Run& run, const Settings& settings)
{
    if (!run.end() || run.end()->outcome != Outcome::OutOfMemory)
        return {};
    RemedyList list(settings);
    if (settings.training.retainGraph) {
        list.add("Train without retaining").training.retainGraph = false;
    } else if (settings.engines == Engines::Dense) {
        list.add("Use sparse").engines = Engines::Sparse;
    } else {
        list.addBudget(run, 2 * run.start()->budget);
    }
    return list.remedies;
}

} // namespace

std::vector<Remedy> remediesFor(const Session& session, int index, const Settings& current)
{
    const Session::Entry& entry = session.entries().at(index);
    const Run& run = *entry.run;
    if (run.search() && (entry.wasMadeHere || run.search()->start().cost.empty()))
        return remediesForSearch(run, session.runs(), current);
    if (run.training() && entry.wasMadeHere && !entry.isPinned)
        return remediesForTraining(run, current);
    return {};
}

} // namespace astarscope::ui
