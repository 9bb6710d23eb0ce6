#include "ui/model/workbench.h"

#include "core/training/data_overview.h"
#include "ui/common/wording.h"

namespace astarscope::ui {

Workbench::Workbench()
{
    nameOptionsBy(optionAsField);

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
    watch(files.tasks());
    watch(search.tasks(), [this] { search.run(); });
    watch(comparison.tasks());
    watch(comparison.comparingTasks(), [this] { comparison.run(); });
    watch(training.tasks());
    watch(profiles.tasks());
    watch(training.trainingTasks(), [this] { training.resume(); });
    watch(document.tasks());
    watch(maps.listingTasks());
    QObject::connect(&training, &TrainingControl::improved, &model, &ActiveModel::set);
    QObject::connect(&training, &TrainingControl::improved, &comparison,
                     [this](const std::shared_ptr<const NamedModel>& trained) {
                         comparison.change([&](CompareChoices& choices) {
                             choices.offer(trained);
                             if (choices.data.empty()) {
                                 choices.data = settings.get().training.data;
                                 choices.reading = settings.get().training.reading;
                             }
                         });
                     });

    const auto forecastTraining = [this] {
        const auto& overview = data.overview();
        training.forecastOn(
            {overview, overview && mode.get() == Mode::Train ? &overview->largestMaps : nullptr});
    };
    QObject::connect(&data, &DataPreview::changed, &training, forecastTraining);
    QObject::connect(&settings, &SettingsStore::changed, &training, forecastTraining);
    QObject::connect(&mode, &ModeSwitch::changed, &training, forecastTraining);

    const auto aimAt = [&](const JobControl& jobs, Inspector& inspector) {
        const auto aim = [&, this] {
            inspector.setSubject(model.get(), jobs.problemInFocus(), settings.get());
        };
        refreshWith(jobs.session(), &inspector, aim);
        QObject::connect(&model, &ActiveModel::changed, &inspector, aim);
        QObject::connect(&settings, &SettingsStore::changed, &inspector, aim);
        watch(inspector.tasks());
    };
    aimAt(search, searchInspector);
    aimAt(training, trainingInspector);

    QObject::connect(&settings, &SettingsStore::changed, &devices, [this](const Settings& old) {
        if (old.device != settings.get().device)
            devices.identify(settings.get().device);
    });
    devices.identify(settings.get().device);
}

JobControl& Workbench::jobsInFront()
{
    return *std::array<JobControl*, 4>{&search, &training, &comparison, &profiles}.at(
        static_cast<std::size_t>(mode.get()));
}

Inspector& Workbench::inspectorInFront()
{
    return mode.get() == Mode::Search  ? searchInspector
           : mode.get() == Mode::Train ? trainingInspector
                                       : idleInspector;
}

std::vector<Session*> Workbench::sessions()
{
    return {&search.session(), &training.session(), &comparison.session(), &profiles.session()};
}

bool Workbench::isBusy()
{
    return jobsInFront().isRunning() || document.tasks().isBusy() || files.tasks().isBusy() ||
           data.isReading() || inspectorInFront().tasks().isBusy() || saver.tasks().isBusy();
}

void Workbench::onBusyChanged(QObject* view, const std::function<void()>& notify) const
{
    for (const TaskGroup* tasks :
         {&search.tasks(), &training.tasks(), &training.trainingTasks(), &comparison.tasks(),
          &comparison.comparingTasks(), &profiles.tasks(), &document.tasks(), &files.tasks(),
          &searchInspector.tasks(), &trainingInspector.tasks(), &saver.tasks()})
        QObject::connect(tasks, &TaskGroup::busyChanged, view, notify);
    QObject::connect(&data, &DataPreview::changed, view, notify);
    QObject::connect(&mode, &ModeSwitch::changed, view, notify);
}

void Workbench::refreshViews()
{
    for (Session* session : sessions())
        emit session->changed();
    emit data.changed();
}

void Workbench::stop()
{
    if (saver.tasks().isBusy()) // Whoever stops an export does not mean the training behind it.
        return saver.stop();
    files.cancel();
    data.stop();
    if (inspectorInFront().tasks().isBusy())
        inspectorInFront().setRequest({});
    jobsInFront().stop();
}

QString Workbench::workAtRisk() const
{
    QStringList losses{
        training.workAtRisk(), comparison.comparingTasks().isBusy() ? "The comparison will stop." : QString(),
        document.workAtRisk(), saver.tasks().isBusy() ? "A file is still being written." : QString()};
    losses.removeAll(QString());
    return losses.join(' ');
}

} // namespace astarscope::ui
