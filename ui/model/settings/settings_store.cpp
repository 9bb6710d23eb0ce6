#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {
namespace {

/// Gives each of the members that is still as an example set it the value that it had before.
template <class Values>
void restore(Values& own, const Values& before, const Values& example, auto... members)
{
    ((own.*members = own.*members == example.*members ? before.*members : own.*members), ...);
}

void restoreEach(SettingValues& own, SettingValues before, SettingValues example)
{
    SettingValues all = before;
    all.insert(example.begin(), example.end());
    for (const auto& [key, ignored] : all)
        own[key] = own[key] == example[key] ? before[key] : own[key];
    std::erase_if(own, [](const auto& entry) { return entry.second.empty(); });
}

} // namespace

void SettingsStore::set(const Settings& settings)
{
    if (settings != m_settings)
        emit changed(std::exchange(m_settings, settings));
}

void SettingsStore::change(const std::function<void(Settings&)>& edit)
{
    Settings settings = m_settings;
    edit(settings);
    set(settings);
}

void SettingsStore::observe(QObject* view, const std::function<void(const Settings&)>& show) const
{
    connect(this, &SettingsStore::changed, view, [this, show] { show(m_settings); });
    show(m_settings);
}

void SettingsStore::enterExample(Settings example)
{
    example.device = m_settings.device;
    const Settings replaced = own();
    m_example.reset();
    set(example);
    m_example = {example, replaced};
}

void SettingsStore::leaveExample()
{
    const Settings restored = own();
    m_example.reset();
    set(restored);
}

Settings SettingsStore::own() const
{
    Settings own = m_settings;
    if (!m_example)
        return own;
    const auto& [example, before] = *m_example;
    restore(own, before, example, &Settings::engines, &Settings::costs, &Settings::backward,
            &Settings::budget);
    restoreEach(own.search, before.search, example.search);
    restore(own.training, before.training, example.training, &TrainingChoices::data, &TrainingChoices::folder,
            &TrainingChoices::reading);
    restoreEach(own.training.values, before.training.values, example.training.values);
    return own;
}

bool SettingsStore::collectEdits()
{
    bool areValid = true;
    emit collectingEdits(areValid);
    return areValid;
}

} // namespace astarscope::ui
