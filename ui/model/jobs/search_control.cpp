#include "ui/model/jobs/search_control.h"

#include "core/jobs/encoder_forecast.h"
#include "core/jobs/steered_search.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/run_tasks.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

SearchControl::SearchControl(MapDocument& document, SettingsStore& settings, ActiveModel& model,
                             Notices& notices)
    : m_document(document), m_settings(settings), m_model(model), m_notices(notices)
{
    connect(&player(), &Player::prefersLiveChanged, this, [this](bool prefersLive) {
        if (prefersLive && m_showsDocument)
            run();
    });
    connect(&document, &MapDocument::opened, this, [this](bool isSameFile) {
        m_model.adaptTo(*m_document.problem().map);
        search(isSameFile ? Session::Start::AtEnd : Session::Start::AtBeginning);
    });
    connect(&settings, &SettingsStore::changed, this, &SearchControl::forecastNext);
    m_editTimer.setSingleShot(true);
    connect(&m_editTimer, &QTimer::timeout, this, &SearchControl::followEdits);
    connect(&document, &MapDocument::edited, this, [this] {
        if (!m_editTimer.isActive())
            m_editTimer.start(0);
    });
}

Problem SearchControl::problemInFocus() const
{
    const Session::Entry* const entry = session().focusedEntry();
    if (!m_showsDocument || (entry && entry->isPinned))
        return JobControl::problemInFocus();
    return m_document.hasEnds() ? m_document.problem() : Problem{};
}

bool SearchControl::hasPendingSettings() const
{
    Settings ofSearches = m_settings.get();
    ofSearches.training = m_settingsOfRuns.training;
    return m_showsDocument && ofSearches != m_settingsOfRuns;
}

void SearchControl::run()
{
    if (m_document.problem().map && m_settings.collectEdits())
        search(Session::Start::AtBeginning);
}

void SearchControl::retry(int index, const Settings& settings)
{
    const Problem problem = problemOf(session().entries().at(index).run);
    const Problem& open = m_document.problem();
    const bool isOpen = open.map && open.endpoints == problem.endpoints && *open.map == *problem.map &&
                        (!problem.heuristic || (open.heuristic && *open.heuristic == *problem.heuristic));
    m_notices.confirm(isOpen ? QString() : m_document.workAtRisk(), [=, this] {
        m_settings.set(settings);
        isOpen ? search(Session::Start::AtBeginning) : m_document.adopt(problem);
    });
}

void SearchControl::stop()
{
    m_document.cancelReading();
    JobControl::stop();
}

void SearchControl::follow(const QStringList& runFiles, const std::function<void()>& onReplaced)
{
    m_editTimer.stop();
    m_showsDocument = false;
    m_forecaster.clear();
    JobControl::follow(runFiles, onReplaced);
}

void SearchControl::reread(const MapOptions& options)
{
    m_notices.confirm(m_document.workAtRisk(), [this, options] { m_document.reread(options); });
}

void SearchControl::forecastNext()
{
    if (!hasPendingSettings() || !m_document.hasEnds())
        return m_forecaster.clear();
    // With both planners, the learned one needs more.
    std::vector<SearchPlan> plans = searchesFor(m_document.problem(), m_settings.get(), m_model.get());
    plans.erase(plans.begin(), plans.end() - std::ssize(eachOf(m_settings.get().engines)));
    m_forecaster.start(m_settings.get(), [plans](Device& device, std::int64_t budget) {
        std::vector<Forecast> forecasts(plans.size());
        std::ranges::transform(plans, forecasts.begin(),
                               [&](const SearchPlan& plan) { return forecast(plan.job(), device, budget); });
        return forecasts;
    });
}

void SearchControl::search(Session::Start start)
{
    m_editTimer.stop();
    m_settingsOfRuns = m_settings.get();
    m_showsDocument = true;
    m_forecaster.clear();
    makeWayForNewRuns();
    if (!m_document.hasEnds()) {
        session().reset(0, start, true);
        return;
    }
    m_sinceSearch.start();
    // Only an edit is spared the network. Any other search shows all the memory that a guide takes.
    if (start != Session::Start::InPlace || !m_steeringCache)
        m_steeringCache = std::make_shared<SteeringCache>();
    const bool plays = start == Session::Start::AtBeginning;
    startSearches(sessionTasks(), session(), plays && player().prefersLive() ? Session::Start::Live : start,
                  searchesFor(m_document.problem(), m_settings.get(), m_model.get()), m_settings.get(),
                  m_steeringCache);
    warnOfModel();
    constexpr double exampleSeconds = 10;
    constexpr double usualSeconds = 4;
    player().setDuration(m_settings.isInExample() ? exampleSeconds : usualSeconds);
    if (plays)
        player().playFromStart();
}

void SearchControl::warnOfModel()
{
    const Model& model = m_model.get()->model;
    if (m_settingsOfRuns.costs == Costs::Plain)
        return;
    QStringList warnings;
    if (const auto warning = warningOnMoves(
            model, searchOptionsFor(m_settingsOfRuns.search, *m_document.problem().map, &model).moves))
        warnings << textOf(*warning);
    if (m_document.problem().heuristic && m_settingsOfRuns.costs == Costs::Learned &&
        plannerTypeOf(model.architecture()).gives == PlannerType::Gives::Heuristic)
        warnings << "the guide gives its own heuristic, so the one from the file is not used";
    if (!warnings.isEmpty())
        emit m_notices.warned(warnings);
}

/// A drag makes edits faster than searches end. Each search gets a moment to show, and none piles up.
void SearchControl::followEdits()
{
    if (tasks().hasAbandonedTasks() || (tasks().isBusy() && !m_sinceSearch.hasExpired(80)))
        m_editTimer.start(5);
    else if (m_showsDocument)
        search(Session::Start::InPlace);
}

} // namespace astarscope::ui
