#include "ui/panels/verdict_bar.h"

#include "ui/model/workbench.h"
#include "ui/wording.h"

namespace astarscope::ui {

VerdictBar::VerdictBar(Workbench& workbench) : NoticeBar(Tone::Plain), m_workbench(workbench)
{
    setAccessibleName(tr("Verdict"));
    refreshWith(workbench.session(), this, [this] { refresh(); });
    connect(&workbench, &Workbench::settingsChanged, this, &VerdictBar::refresh);
    connect(&workbench, &Workbench::deviceChanged, this, &VerdictBar::refresh);
}

void VerdictBar::refresh()
{
    if (m_workbench.hasPendingSettings() && m_workbench.device())
        showForecast();
    else
        showRuns();
}

void VerdictBar::showForecast()
{
    const Settings& settings = m_workbench.settings();
    const std::int64_t budget = settings.budget.value_or(m_workbench.device()->defaultBudget);
    QString text = tr("Projected for these settings:");
    for (const Engine engine : settings.engines) {
        const JobShape shape{m_workbench.map()->map.size,
                             {.engine = engine},
                             settings.backward ? Loss::L1 : Loss::None,
                             settings.learned};
        text += words(" ", summarise(forecast(shape, budget), shape, budget));
    }
    setNotice(text, tr("Run"), [this] { m_workbench.run(); });
}

void VerdictBar::showRuns()
{
    const Session& session = m_workbench.session();
    const Runs runs = session.runs();
    QStringList sentences;
    bool denseRunsOut = false;
    for (const Run* run : runs) {
        // More than two sentences would crowd out the map; the tabs lead to the others.
        if (runs.size() > 2 && run != session.focusedRun())
            continue;
        sentences << verdictOn(*run, runs, session.uncovered());
        denseRunsOut |= run->search() && run->search()->start().options.engine == Engine::Dense &&
                        (run->oom() || forecastOf(*run, runs).oomStep);
    }
    setNotice(sentences.join("  "), denseRunsOut && m_workbench.map() ? tr("Use sparse") : QString(), [this] {
        Settings settings = m_workbench.settings();
        settings.engines = {Engine::Sparse};
        m_workbench.setSettings(settings);
        m_workbench.run();
    });
}

} // namespace astarscope::ui
