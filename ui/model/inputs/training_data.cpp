#include "ui/model/inputs/training_data.h"

#include "core/formats/dataset_file.h"
#include "core/formats/maps/reading_settings.h"
#include "core/training/data_overview.h"
#include "core/training/training_settings.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/bundled.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

Dataset readChosenData(const Settings& settings, const Model* resumed, const TaskLink& link)
{
    const TrainingChoices& choices = settings.training;
    if (choices.data.empty())
        return exampleDataset();
    Dataset data = readTrainingData(choices.data, choices.values, readingSettings().with(choices.reading),
                                    nullptr, resumed, link.stop());
    link.throwIfStopped();
    return data;
}

QStringList warningsOf(const Dataset& data)
{
    QStringList warnings;
    for (const std::string& reason : data.skipped)
        warnings << textOf("skipped ", reason);
    return warnings + textsOf(data.warnings);
}

DataPreview::DataPreview(const SettingsStore& settings) : m_settings(settings)
{
    m_delay.setSingleShot(true);
    m_delay.setInterval(300); // A path is typed letter by letter.
    connect(&m_delay, &QTimer::timeout, this, &DataPreview::read);
    connect(&settings, &SettingsStore::changed, this, &DataPreview::catchUp);
    connect(&m_tasks, &TaskGroup::busyChanged, this, &DataPreview::changed);
    connect(&m_tasks, &TaskGroup::failed, this, [this](const QString& message) { m_error = message; });
}

void DataPreview::setWatched(bool isWatched)
{
    m_isWatched = isWatched;
    catchUp();
}

void DataPreview::stop()
{
    if (!isReading())
        return;
    m_source.reset();
    m_error = "The reading was stopped.";
    m_delay.stop();
    m_tasks.abandon();
    emit changed();
}

void DataPreview::catchUp()
{
    const Settings& settings = m_settings.get();
    const std::tuple source{settings.training.data, settings.training.reading,
                            chosenMoves(settings.training.values), tileToReadWith(settings.training.values)};
    if (!m_isWatched || std::exchange(m_source, source) == source)
        return;
    m_delay.start();
    m_tasks.abandon();
    m_overview.reset();
    m_error.clear();
    emit changed();
}

void DataPreview::read()
{
    m_tasks.replace([this, settings = m_settings.get()](const TaskLink& link) {
        const auto overview =
            std::make_shared<const DataOverview>(overviewOf(readChosenData(settings, nullptr, link)));
        link.post([this, overview] { m_overview = overview; });
    });
}

} // namespace astarscope::ui
