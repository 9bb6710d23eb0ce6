#include "ui/runs/run_headlines.h"

#include "ui/model/jobs/forecaster.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/jobs/retries.h"
#include "ui/model/runs/headlines.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

RunHeadlines::RunHeadlines(JobControl& jobs, const SettingsStore& settings,
                           std::function<void(std::vector<Row>&)> finish)
    : m_jobs(jobs), m_settings(settings), m_finish(std::move(finish))
{
    refreshWith(jobs.session(), this, [this] { refresh(); });
    connect(&settings, &SettingsStore::changed, this, &RunHeadlines::refresh);
    connect(&jobs, &JobControl::runningChanged, this, &RunHeadlines::refresh, Qt::QueuedConnection);
    connect(this, &HeadlineBoard::chosen, this, [this](int row) {
        if (rows().at(row).colour)
            m_jobs.session().setFocus(m_firstShown + row);
    });
    connect(this, &HeadlineBoard::offerAccepted, this, [this](int row) {
        const int index = m_firstShown + row;
        if (!rows().at(row).colour || index >= std::ssize(m_jobs.session().entries()))
            return m_jobs.run();
        if (const std::vector<Retry> retries = retriesFor(m_jobs.session(), index, m_settings.get());
            !retries.empty())
            m_jobs.retry(index, retries.front().settings);
    });
}

void RunHeadlines::addForecasts(const Forecaster& forecaster, const QString& offer)
{
    m_forecaster = &forecaster;
    m_offer = offer;
    connect(&forecaster, &Forecaster::changed, this, &RunHeadlines::refresh);
}

void RunHeadlines::refresh()
{
    constexpr int mostRows = 4; // More would crowd out the map. The next run is a key away.
    const Session& session = m_jobs.session();
    const Runs runs = session.runs();
    const auto count = static_cast<int>(runs.size());
    m_firstShown = std::clamp(count - mostRows, 0, session.focus());
    std::vector<Row> all;
    for (int index = m_firstShown; index < std::min(count, m_firstShown + mostRows); ++index) {
        const auto& [run, name, colour] = session.namedRuns()[index];
        const bool isPinned = session.entries()[index].isPinned;
        const std::vector<Retry> retries =
            isPinned ? std::vector<Retry>() : retriesFor(session, index, m_settings.get());
        const Explanation* const explanation = session.entries()[index].explanation.get();
        all.push_back({name, colour,
                       explanation ? headlineOfProfile(*run, *explanation, m_jobs.isRunning())
                       : run->training()
                           ? headlineOfTraining(*run, m_jobs.isRunning())
                           : headlineOfSearch(*run, runs, session.uncovered(), m_jobs.isRunning()),
                       count > 1 && index == session.focus(), isPinned,
                       retries.empty() ? QString() : retries.front().label});
    }
    if (m_finish)
        m_finish(all);
    if (m_forecaster) {
        for (QString offer = m_offer; const auto& [name, headline] : m_forecaster->headlines())
            all.push_back({.name = name, .headline = headline, .offer = std::exchange(offer, {})});
    }
    setRows(std::move(all));
}

} // namespace astarscope::ui
