#include "ui/model/jobs/retries.h"

#include "core/jobs/remedies.h"
#include "core/memory/size_rules.h"
#include "core/search/search_settings.h"
#include "ui/common/wording.h"

namespace astarscope::ui {
namespace {

QString labelOf(const Remedy& remedy, std::int64_t budget)
{
    switch (remedy.kind) {
    case RemedyKind::UseSparse:
        return "Use sparse";
    case RemedyKind::StopEarlier:
        return textOf("Stop by step ", groupDigits(*parseInteger(remedy.changes.at("max-steps"))));
    case RemedyKind::DropGraphs:
        return "Train without retaining";
    case RemedyKind::UseNarrowEncoder:
        return textOf("Use the ", remedy.changes.at("encoder"), " encoder");
    case RemedyKind::MoreMemory:
        break;
    }
    return textOf("Raise the budget to ", formatBytes(budget));
}

std::vector<Retry> retriesOf(const std::vector<Remedy>& remedies, const Run& run, const Settings& base)
{
    std::vector<Retry> retries;
    for (const Remedy& remedy : remedies) {
        const std::int64_t budget = roundUp(remedy.budget, mebibyte);
        const bool raisesBudget = budget > run.start()->budget && budget <= run.start()->available;
        if (remedy.changes.empty() && !raisesBudget)
            continue;
        Settings settings = base;
        run.training() ? settings.adoptForTraining(remedy.changes) : settings.adoptForSearch(remedy.changes);
        settings.budget = raisesBudget ? budget : base.budget;
        retries.push_back({labelOf(remedy, budget), settings});
    }
    return retries;
}

std::vector<Retry> retriesOfSearch(const Run& run, const Runs& others, Settings settings, bool wasMadeHere)
{
    const SearchStart& search = run.search()->start();
    const Forecast projected = forecastOf(run, others);
    if (!run.oom() && (run.end() || !projected.oomStep))
        return {};
    const SettingValues chosen = std::exchange(settings.search, {});
    settings.adoptForSearch(searchSettings().valuesOf(search.options));
    // What nobody chose must not become a choice, or the next map and model would inherit it.
    SettingValues usual = searchSettings().valuesOf({});
    for (const char* key : {"moves", "g-ratio"}) {
        if (!chosen.contains(key) && (wasMadeHere || settings.search[key] == usual[key]))
            settings.search.erase(key);
    }
    settings.costs = isLearned(search) ? Costs::Learned : Costs::Plain;
    settings.backward = search.loss != Loss::None;
    settings.budget = run.start()->budget;
    return retriesOf(remediesForSearch(shapeOf(search), projected, run.oom()), run, settings);
}

} // namespace

std::vector<Retry> retriesFor(const Session& session, int index, const Settings& current)
{
    const Session::Entry& entry = session.entries().at(index);
    const Run& run = *entry.run;
    if (run.search() && (entry.wasMadeHere || !isLearned(run.search()->start())))
        return retriesOfSearch(run, session.runs(), current, entry.wasMadeHere && !entry.isPinned);
    if (run.training() && entry.wasMadeHere && !entry.isPinned && run.end() &&
        run.end()->outcome == Outcome::OutOfMemory)
        return retriesOf(remediesForTraining(run.training()->settings, run.oom()->report), run, current);
    return {};
}

} // namespace astarscope::ui
