#include "ui/window/error_bar.h"

#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

ErrorBar::ErrorBar(MapDocument& document, SettingsStore& settings, JobControl& jobs, Notices& notices)
    : NoticeBar(Tone::Error), m_document(document), m_settings(settings), m_jobs(jobs)
{
    setAccessibleName(tr("Errors"));
    connect(&notices, &Notices::failed, this,
            [this](const QString& message) { setNotice(tr("Error: ") + message); });
    connect(&notices, &Notices::deviceFailed, this,
            [this](const QString& message, const std::function<void()>& retry) {
                setNotice(tr("The GPU failed: ") + message, tr("Use the CPU"), [this, retry] {
                    m_settings.change([](Settings& settings) { settings.device = "cpu"; });
                    retry();
                });
            });
    connect(&jobs.training(), &TrainingControl::warned, this, &ErrorBar::warn);
    connect(&document, &MapDocument::opened, this, &ErrorBar::checkReading);
    connect(&settings, &SettingsStore::changed, this, &QWidget::hide);
    connect(&jobs, &JobControl::runsReplaced, this, &QWidget::hide);
}

void ErrorBar::warn(const QStringList& warnings)
{
    constexpr qsizetype mostShown = 3;
    setNotice(
        tr("Warning: ") + warnings.mid(0, mostShown).join("; ") +
        (warnings.size() > mostShown ? textOf("; and ", warnings.size() - mostShown, " more") : QString()));
    setToolTip(toolTipOf(warnings.mid(0, 40).join("; ")));
}

void ErrorBar::checkReading()
{
    const MapDocument& document = m_document;
    QStringList warnings;
    for (const std::string& warning : document.reading().warnings)
        warnings << textOf(warning);
    if (!document.hasEnds()) {
        setNotice(textOf("No cell of ", document.problem().name,
                         " is free. Its walls and free space may be the other way round."),
                  tr("Invert"), [this] {
                      MapOptions options = m_document.options();
                      options.invert = !options.invert;
                      m_jobs.reread(options);
                  });
    } else if (!warnings.isEmpty()) {
        warn(warnings);
    }
}

} // namespace astarscope::ui
