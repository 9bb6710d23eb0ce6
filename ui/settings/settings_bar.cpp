#include "ui/settings/settings_bar.h"

#include "ui/common/wording.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/settings/device_watch.h"
#include "ui/model/settings/settings_store.h"
#include "ui/widgets/forms.h"

#include <QActionGroup>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace astarscope::ui {
namespace {

constexpr std::array budgetPresets{"Automatic",        "256 MiB",           "1 GiB",
                                   "4 GiB (GTX 1650)", "8 GiB (RTX 4060)",  "12 GiB (RTX 3060)",
                                   "16 GiB (T4)",      "24 GiB (RTX 4090)", "40 GiB (A100)",
                                   "80 GiB (H100)"};

std::optional<std::int64_t> budgetIn(const QString& text)
{
    const QString size = text.section('(', 0, 0).trimmed();
    if (size.isEmpty() || QString(budgetPresets.front()).startsWith(size, Qt::CaseInsensitive))
        return std::nullopt;
    return parseBytes(size.toStdString());
}

template <class Enum>
QComboBox* makeChoice(SettingsStore& settings, Enum Settings::*member)
{
    auto* const box = new QComboBox;
    for (const Enum value : enumValues<Enum>())
        box->addItem(capitalised(textOf(nameOf(value))));
    QObject::connect(box, &QComboBox::activated, box, [&settings, member](int index) {
        settings.change([=](Settings& all) { all.*member = static_cast<Enum>(index); });
    });
    settings.keepUp(box, [=](const Settings& all) { box->setCurrentIndex(static_cast<int>(all.*member)); });
    return box;
}

} // namespace

SettingsBar::SettingsBar(DeviceWatch& devices, SettingsStore& settings, JobControl& jobs)
    : QToolBar(tr("Settings")),
      m_devices(devices),
      m_settings(settings),
      m_jobs(jobs),
      m_device(new QComboBox),
      m_budget(new QComboBox)
{
    setObjectName("settings");
    setMovable(false);
    toggleViewAction()->setVisible(false);
    addModes();

    addField(tr("Engine"), makeChoice(settings, &Settings::engines),
             tr("Dense saves a whole map for every step, as the published code does. Sparse gives the same "
                "gradient without. Training takes Both for Sparse."));
    QComboBox* const costs = makeChoice(settings, &Settings::costs);
    addField(tr("Costs"), costs,
             tr("Learned costs come from a model: the one last opened or trained, or else the bundled one."));
    connect(costs, &QComboBox::activated, this, &SettingsBar::costsChosen);
    connect(&jobs, &JobControl::modeChanged, costs,
            [this, costs] { costs->setEnabled(m_jobs.mode() == Mode::Search); });

    m_device->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    addField(tr("Device"), m_device, tr("Automatic takes a usable GPU, or else the CPU."));
    connect(m_device, &QComboBox::activated, this, [this] {
        m_settings.change(
            [this](Settings& changed) { changed.device = m_device->currentData().toString().toStdString(); });
    });

    m_budget->setEditable(true);
    m_budget->setCompleter(nullptr);
    m_budget->setInsertPolicy(QComboBox::NoInsert);
    for (const char* preset : budgetPresets)
        m_budget->addItem(preset);
    addField(tr("Budget"), m_budget,
             tr("The most that each run may reserve. Pick a card or type a size; Automatic is 80% of what is "
                "available."));
    connect(m_budget, &QComboBox::activated, this, &SettingsBar::applyBudget);
    connect(m_budget->lineEdit(), &QLineEdit::editingFinished, this, &SettingsBar::applyBudget);
    connect(&settings, &SettingsStore::collectingEdits, this,
            [this](bool& areValid) { areValid &= applyBudget(); });

    for (const auto show : {&SettingsBar::showBudget, &SettingsBar::showDevices}) {
        connect(&settings, &SettingsStore::changed, this, show);
        (this->*show)();
    }
    connect(&devices, &DeviceWatch::changed, this, &SettingsBar::showDevices);
}

void SettingsBar::addModes()
{
    auto* const group = new QActionGroup(this);
    const auto add = [&](Mode mode, const QString& text, const QKeySequence& keys) {
        QAction* const action = group->addAction(text);
        action->setCheckable(true);
        action->setShortcut(keys);
        const auto show = [=, this] {
            if (m_jobs.mode() == mode)
                action->setChecked(true);
        };
        connect(action, &QAction::triggered, this, [=, this] {
            m_jobs.setMode(mode);
            m_modeActions[static_cast<int>(m_jobs.mode())]->setChecked(true); // It may have asked first.
        });
        connect(&m_jobs, &JobControl::modeChanged, action, show);
        show();
    };
    add(Mode::Search, tr("S&earch"), QKeySequence("Ctrl+1"));
    add(Mode::Train, tr("&Train"), QKeySequence("Ctrl+2"));
    m_modeActions = group->actions();
    addActions(m_modeActions);
    addSeparator();
}

void SettingsBar::addField(const QString& label, QWidget* field, const QString& help)
{
    auto* const caption = new QLabel(label);
    caption->setContentsMargins(8, 0, 3, 0);
    caption->setBuddy(field);
    describeField(field, label, help);
    addWidget(caption);
    addWidget(field);
}

void SettingsBar::showBudget()
{
    const std::optional<std::int64_t> budget = m_settings.get().budget;
    if (std::exchange(m_shownBudget, budget) != budget || m_budget->currentText().isEmpty())
        m_budget->setEditText(budget ? textOf(formatBytes(*budget)) : budgetPresets.front());
}

void SettingsBar::showDevices()
{
    m_device->clear();
    m_device->addItem(tr("Automatic"), "auto");
    m_device->addItem(tr("CPU"), "cpu");
    for (const DeviceInfo& gpu : m_devices.gpus())
        m_device->addItem(textOf(gpu.id, " ", gpu.name), textOf(gpu.id));
    m_device->setCurrentIndex(m_device->findData(textOf(m_settings.get().device)));
}

bool SettingsBar::applyBudget()
{
    if (m_shownBudget && m_budget->currentText() == textOf(formatBytes(*m_shownBudget)))
        return true; // The text is rounded, and the setting is not.
    try {
        Settings settings = m_settings.get();
        m_shownBudget = settings.budget = budgetIn(m_budget->currentText());
        m_settings.set(settings);
        return true;
    } catch (const InputError& error) {
        emit rejected(plainText(error.what()));
        return false;
    }
}

} // namespace astarscope::ui
