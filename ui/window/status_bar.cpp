#include "ui/window/frame_parts.h"

#include "core/training/training_settings.h"
#include "ui/common/wording.h"
#include "ui/model/workbench.h"
#include "ui/widgets/eliding_label.h"

#include <QLabel>
#include <QStatusBar>

namespace astarscope::ui {
namespace {

std::string describeRecipe(const TrainingStart& training)
{
    std::vector<std::string> parts;
    for (const Setting& setting : trainingSettings().settings()) {
        const auto found = training.settings.find(setting.key);
        if (found != training.settings.end() && found->second != "false" && found->second != setting.usual)
            parts.push_back(
                concat(lowerCase(setting.label), found->second == "true" ? "" : " " + found->second));
    }
    return parts.empty() ? training.recipe : joined(parts, ", ");
}

QString describeSubject(Workbench& workbench)
{
    const JobControl& jobs = workbench.jobsInFront();
    const Session::Entry* const entry = jobs.session().focusedEntry();
    if (workbench.saver.tasks().isBusy())
        return "Writing… Esc stops it.";
    if (workbench.mode.get() == Mode::Compare) {
        const Problem problem = jobs.problemInFocus();
        return problem.map ? textOf(problem.name, ", ", problem.map->size, ", from ", problem.endpoints.start,
                                    " to ", problem.endpoints.goal)
                           : QString();
    }
    if (jobs.showsDocument()) {
        const MapReading& reading = workbench.document.reading();
        return textOf(reading.format, reading.rule.empty() ? "" : ", read by ", reading.rule,
                      workbench.document.problem().heuristic ? ". The heuristic is from a file." : "");
    }
    if (!entry || !entry->run->start())
        return {};
    const Run& run = *entry->run;
    const std::string state = entry->wasMadeHere || run.end() ? ""
                              : jobs.isRunning()              ? "The run file has no end yet: following it. "
                                                              : "The run file has no end. ";
    if (run.lines())
        return "A PyTorch memory snapshot. Its lines count the bytes that were requested.";
    if (run.training() && run.training()->isTraced)
        return textOf(state, "A profile, ", run.training()->recipe, ".");
    return textOf(state, run.training() ? concat(counted(run.training()->maps, "map"), ": ",
                                                 describeRecipe(*run.training()))
                                        : "A recorded run, with settings of its own.");
}

class StatusBar final : public QStatusBar {
public:
    explicit StatusBar(Workbench& workbench) : m_workbench(workbench)
    {
        setSizeGripEnabled(false);
        setContentsMargins(6, 0, 6, 0);
        m_device->setObjectName("deviceBadge");
        m_device->setTextFormat(Qt::PlainText);
        m_device->setIndent(20);
        addWidget(m_subject, 1);
        addPermanentWidget(m_device);

        connect(&workbench.notices, &Notices::saved, this, [this](const QString& what) {
            constexpr int milliseconds = 6000;
            showMessage("Saved " + what, milliseconds);
        });
        connect(&workbench.devices, &DeviceWatch::changed, this, &StatusBar::refresh);
        workbench.onBusyChanged(
            this, [this] { QMetaObject::invokeMethod(this, &StatusBar::refresh, Qt::QueuedConnection); });
        for (const Session* session : workbench.sessions())
            refreshWith(*session, this, [this] { refresh(); });
    }

private:
    void refresh()
    {
        const JobControl& jobs = m_workbench.jobsInFront();
        const Session::Entry* const entry = jobs.session().focusedEntry();
        const Run* const run = entry ? entry->run.get() : nullptr;
        const std::string name = jobs.showsDocument()     ? m_workbench.document.problem().name
                                 : run && run->search()   ? run->search()->start().mapName
                                 : run && run->training() ? run->training()->data
                                                          : "";
        window()->setWindowTitle(textOf(name).replace("[*]", "[*][*]") +
                                 (name.empty() ? "[*]AstarScope" : "[*] – AstarScope"));
        window()->setWindowModified(m_workbench.document.hasUnsavedCells());
        m_subject->setText(describeSubject(m_workbench));
        m_subject->setToolTip(toolTipOf(m_subject->text()));

        if (run && run->start() && !entry->wasMadeHere) {
            m_device->setText(
                textOf("Recorded on ", run->start()->deviceId, ", ", nameOf(run->start()->memory)));
            m_device->setToolTip(toolTipOf(textOf(run->start()->deviceName)));
        } else if (const std::optional<DeviceWatch::Choice>& device = m_workbench.devices.choice()) {
            m_device->setText(textOf(device->info.kind == DeviceKind::Cpu ? "CPU" : device->info.name, ", ",
                                     nameOf(device->info.memory),
                                     device->reason.empty() ? "" : concat(" (", device->reason, ")")));
            m_device->setToolTip(toolTipOf(textOf(device->info.name)));
        } else {
            m_device->clear();
        }
    }

    Workbench& m_workbench;
    ElidingLabel* m_subject = new ElidingLabel(QPalette::PlaceholderText);
    QLabel* m_device = new QLabel;
};

} // namespace

QStatusBar* makeStatusBar(Workbench& workbench)
{
    return new StatusBar(workbench);
}

} // namespace astarscope::ui
