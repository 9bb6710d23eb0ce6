#include "ui/model/examples.h"

#include "core/memory/size_rules.h"
#include "ui/model/workbench.h"

namespace astarscope::ui {

Examples::Examples(Workbench& workbench) : m_workbench(workbench)
{
    connect(&workbench.mode, &ModeSwitch::changed, this, &Examples::swapSettings);
    connect(&workbench.settings, &SettingsStore::changed, this, [&workbench](const Settings& old) {
        // Nobody wants the retention example's switch on maps of their own.
        if (workbench.mode.get() == Mode::Train && old.training.data.empty() &&
            !workbench.settings.get().training.data.empty())
            workbench.settings.leaveExample();
    });
}

void Examples::openSearch()
{
    open(Mode::Search, m_workbench.document.workAtRisk(), [this] {
        m_workbench.settings.enterExample({.engines = Engines::Both,
                                           .budget = 256 * mebibyte,
                                           .training = m_workbench.settings.own().training});
        m_workbench.maps.setFolder(sampleFolder);
        m_workbench.document.open(exampleMap);
    });
}

void Examples::openGuide()
{
    open(Mode::Search, m_workbench.document.workAtRisk(), [this] {
        m_workbench.maps.setFolder(sampleFolder);
        m_workbench.document.open(exampleMap, [this] {
            m_workbench.model.choose(ActiveModel::Source::BundledGuide);
            m_workbench.settings.enterExample(
                {.costs = Costs::Both, .backward = false, .training = m_workbench.settings.own().training});
            emit sideBySideWanted();
        });
    });
}

void Examples::openPicture()
{
    open(Mode::Search, m_workbench.document.workAtRisk(), [this] {
        m_workbench.document.open(examplePicture, [this] {
            m_workbench.model.choose(ActiveModel::Source::BundledUnet);
            m_workbench.settings.enterExample({.costs = Costs::Learned,
                                               .backward = false,
                                               .training = m_workbench.settings.own().training});
        });
    });
}

void Examples::openRetention()
{
    open(Mode::Train, m_workbench.training.workAtRisk(), [this] {
        Settings example = m_workbench.settings.own();
        example.engines = Engines::Sparse;
        example.budget = 512 * mebibyte;
        example.training = {.values = {{"batch-size", "4"}, {"epochs", "12"}, {"retain-graph", "true"}}};
        m_workbench.settings.enterExample(example);
        m_workbench.training.start(false);
    });
}

void Examples::openProfile()
{
    open(Mode::Profile, {}, [this] { m_workbench.profiles.run(); });
}

void Examples::open(Mode mode, const QString& whatIsLost, const std::function<void()>& fill)
{
    m_workbench.notices.confirm(whatIsLost, [=, this] {
        m_workbench.files.cancel();
        m_workbench.mode.set(mode);
        fill();
    });
}

void Examples::swapSettings(Mode left)
{
    SettingsStore& settings = m_workbench.settings;
    if (settings.isInExample())
        m_setAside[left] = settings.get();
    settings.leaveExample();
    if (const auto example = m_setAside.extract(m_workbench.mode.get()))
        settings.enterExample(example.mapped());
}

} // namespace astarscope::ui
