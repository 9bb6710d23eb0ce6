#include "ui/runs/verdict_bar.h"

#include "core/runs/training_verdict.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/jobs/retries.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/device_watch.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

VerdictBar::VerdictBar(Session& session, MapDocument& document, DeviceWatch& devices, SettingsStore& settings,
                       JobControl& jobs)
    : NoticeBar(Tone::Plain),
      m_session(session),
      m_document(document),
      m_devices(devices),
      m_settings(settings),
      m_jobs(jobs)
{
    setAccessibleName(tr("Verdict"));
    refreshWith(session, this, [this] { refresh(); });
    connect(&settings, &SettingsStore::changed, this, &VerdictBar::refresh);
    connect(&jobs, &JobControl::modeChanged, this, &VerdictBar::refresh);
    connect(&devices, &DeviceWatch::changed, this, &VerdictBar::refresh);
}

void VerdictBar::refresh()
{
    if (m_jobs.mode() == Mode::Train && m_session.trainings().empty())
        setNotice(
            tr("Choose data in the Train panel and press Start, or watch a training run out of memory."),
            tr("Show the example"), [this] { emit exampleWanted(); });
    else if (m_jobs.hasPendingSettings() && m_devices.choice())
        showForecast();
    else
        showRuns();
}

void VerdictBar::showForecast()
{
    const Settings& settings = m_settings.get();
    const DeviceWatch::Choice& device = *m_devices.choice();
    const std::int64_t budget = std::min(settings.budget.value_or(device.defaultBudget), device.available);
    QString text = tr("Projected for these settings:");
    for (const Engine engine : eachOf(settings.engines)) {
        const JobShape shape{m_document.problem().map->size, settings.searchOptions(engine),
                             settings.backward ? Loss::L1 : Loss::None, settings.costs != Costs::Plain};
        text += textOf(" ", summarise(forecast(shape, budget), shape, budget));
    }
    if (settings.budget > device.available)
        text += textOf(" The budget is more than the ", formatBytes(device.available), " of ",
                       nameOf(device.info.memory), " that is available.");
    setNotice(text, tr("Run"), [this] { m_jobs.run(); });
}

void VerdictBar::showRuns()
{
    const Session& session = m_session;
    const std::vector<Session::Entry>& entries = session.entries();
    const Runs runs = session.runs();
    QStringList sentences;
    QString offer;
    std::function<void()> accept;
    for (int index = 0; index < std::ssize(entries); ++index) {
        const Run& run = *entries[index].run;
        // More would crowd out the map; the tabs lead to the others.
        if ((runs.size() > 2 || run.training()) && index != session.focus())
            continue;
        sentences << (run.training() ? textOf(verdictOnTraining(run))
                                     : verdictOn(run, runs, session.uncovered()));
        const std::vector<Retry> remedies = retriesFor(session, index, m_settings.get());
        if (!remedies.empty() && !entries[index].isPinned) {
            offer = remedies.front().label;
            accept = [this, index, settings = remedies.front().settings] { m_jobs.retry(index, settings); };
        }
    }
    setNotice(sentences.join("  "), offer, accept);
}

} // namespace astarscope::ui
