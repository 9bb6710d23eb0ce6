#include "ui/window/status_bar.h"

#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/device_watch.h"

#include <QLabel>

namespace astarscope::ui {
namespace {

QString describeSubject(const Session& session, const MapDocument& document, const JobControl& jobs)
{
    const Session::Entry* const entry = session.focusedEntry();
    if (jobs.showsDocument()) {
        const MapReading& reading = document.reading();
        return textOf(document.problem().map->size, ", ", reading.format,
                      reading.rule.empty() ? "" : ", read by ", reading.rule);
    }
    if (!entry || !entry->run->start())
        return {};
    const Run& run = *entry->run;
    const std::string state = entry->wasMadeHere || run.end() ? ""
                              : jobs.isRunning()              ? "The run file has no end yet: following it. "
                                                              : "The run file has no end. ";
    return textOf(state, run.training()
                             ? concat("Training on ", run.training()->data, ": ", run.training()->recipe)
                             : "A recorded run, with settings of its own.");
}

} // namespace

StatusBar::StatusBar(Session& session, MapDocument& document, DeviceWatch& devices, JobControl& jobs,
                     Notices& notices)
    : m_session(session),
      m_document(document),
      m_devices(devices),
      m_jobs(jobs),
      m_subject(new QLabel),
      m_device(new QLabel)
{
    m_subject->setTextFormat(Qt::PlainText);
    m_subject->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_device->setObjectName("deviceBadge");
    m_device->setTextFormat(Qt::PlainText);
    m_device->setIndent(20);
    addWidget(m_subject, 1);
    addPermanentWidget(m_device);

    connect(&notices, &Notices::saved, this, [this](const QString& path) {
        constexpr int milliseconds = 6000;
        showMessage(tr("Saved ") + path, milliseconds);
        refresh();
    });
    connect(&devices, &DeviceWatch::changed, this, &StatusBar::refresh);
    connect(&jobs, &JobControl::runningChanged, this, &StatusBar::refresh, Qt::QueuedConnection);
    refreshWith(session, this, [this] { refresh(); });
}

void StatusBar::refresh()
{
    const Session::Entry* const entry = m_session.focusedEntry();
    const Run* const run = entry ? entry->run.get() : nullptr;
    const std::string name = m_jobs.showsDocument()   ? m_document.problem().name
                             : run && run->search()   ? run->search()->start().mapName
                             : run && run->training() ? run->training()->data
                                                      : "";
    window()->setWindowTitle(textOf(name).replace("[*]", "[*][*]") +
                             (name.empty() ? "[*]AstarScope" : "[*] – AstarScope"));
    window()->setWindowModified(m_document.hasUnsavedCells());
    m_subject->setText(describeSubject(m_session, m_document, m_jobs));
    m_subject->setToolTip(toolTipOf(m_subject->text()));

    if (run && run->start() && !entry->wasMadeHere) {
        m_device->setText(textOf("Recorded on ", run->start()->deviceId, ", ", nameOf(run->start()->memory)));
        m_device->setToolTip(toolTipOf(textOf(run->start()->deviceName)));
    } else if (const std::optional<DeviceWatch::Choice>& device = m_devices.choice()) {
        m_device->setText(textOf(device->info.kind == DeviceKind::Cpu ? "CPU" : device->info.name, ", ",
                                 nameOf(device->info.memory),
                                 device->reason.empty() ? "" : concat(" (", device->reason, ")")));
        m_device->setToolTip(toolTipOf(textOf(device->info.name)));
    } else {
        m_device->clear();
    }
}

} // namespace astarscope::ui
