#include "ui/model/workbench.h"

namespace astarscope::ui {

Workbench::Workbench()
{
    const auto watch = [this](
                           const TaskGroup& tasks, const std::function<void()>& retry = [] {}) {
        QObject::connect(&tasks, &TaskGroup::failed, &notices, &Notices::failed);
        QObject::connect(&tasks, &TaskGroup::deviceFailed, &notices,
                         [=, this, &tasks](const QString& message) {
                             if (settings.get().device == "auto" && &tasks != &devices.tasks())
                                 devices.identify("auto"); // It may now mean the CPU.
                             emit notices.deviceFailed(message, retry);
                         });
    };
    watch(devices.tasks());
    watch(inspector.tasks());
    watch(files.tasks());
    watch(jobs.tasks(), [this] { jobs.run(); });
    watch(jobs.training().tasks(), [this] { jobs.train(true); });
    QObject::connect(&document, &MapDocument::failed, &notices, &Notices::failed);
    QObject::connect(&maps, &MapList::failed, &notices, &Notices::failed);

    const auto aim = [this] { inspector.setSubject(model.get(), jobs.problemInFocus(), settings.get()); };
    refreshWith(session, &inspector, aim);
    QObject::connect(&model, &ActiveModel::changed, &inspector, aim);
    QObject::connect(&settings, &SettingsStore::changed, &inspector, [=, this](const Settings& old) {
        if (old.device != settings.get().device)
            devices.identify(settings.get().device);
        aim();
    });
    devices.identify(settings.get().device);
}

} // namespace astarscope::ui
