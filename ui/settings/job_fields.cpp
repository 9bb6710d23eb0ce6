#include "ui/settings/job_fields.h"

#include "core/base/errors.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/settings/device_watch.h"
#include "ui/model/settings/settings_store.h"
#include "ui/widgets/forms.h"

#include <QAbstractItemView>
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
QComboBox* makeChoice(SettingsStore& settings, Enum Settings::*member, const QStringList& names)
{
    auto* const box = new QComboBox;
    box->addItems(names);
    QObject::connect(box, &QComboBox::activated, box, [&settings, member](int index) {
        settings.change([=](Settings& all) { all.*member = static_cast<Enum>(index); });
    });
    settings.keepUp(box, [=](const Settings& all) { box->setCurrentIndex(static_cast<int>(all.*member)); });
    return box;
}

} // namespace

JobFields::JobFields(SettingsStore& settings, const DeviceWatch& devices, Notices& notices, Planner planner,
                     EngineChoice engine)
    : m_settings(settings),
      m_devices(devices),
      m_notices(notices),
      m_device(new QComboBox),
      m_budget(new QComboBox)
{
    makeRow(this, {.margins = {0, 0, 8, 0}, .spacing = 5});
    if (engine == EngineChoice::Offered)
        addField("Engine", makeChoice(settings, &Settings::engines, {"Sparse", "Dense", "Both"}),
                 "Dense saves a whole map for every step, as the published code does. Sparse gives the same "
                 "gradient without. Training takes Both for Sparse.");
    if (planner == Planner::Offered) {
        QComboBox* const box = makeChoice(settings, &Settings::costs, {"A*", "Learned", "Both"});
        addField("Planner", box,
                 "The learned one takes its costs, or its heuristic, from the model chosen beside it.");
        connect(box, &QComboBox::activated, this, &JobFields::plannerChosen);
    }
    for (QComboBox* box : {m_device, m_budget})
        box->setFixedWidth(fontMetrics().horizontalAdvance("Automatic") + 38);
    addField("Device", m_device, "Automatic takes a usable GPU, or else the CPU.");
    connect(m_device, &QComboBox::activated, this, [this] {
        m_settings.change(
            [this](Settings& changed) { changed.device = m_device->currentData().toString().toStdString(); });
    });

    m_budget->setEditable(true);
    m_budget->setCompleter(nullptr);
    m_budget->setInsertPolicy(QComboBox::NoInsert);
    for (const char* preset : budgetPresets)
        m_budget->addItem(preset);
    m_budget->view()->setMinimumWidth(m_budget->view()->sizeHintForColumn(0) + 24);
    addField("Budget", m_budget,
             "The most that each run may reserve. Pick a card or type a size; Automatic is 80% of what is "
             "available.");
    connect(m_budget, &QComboBox::activated, this, &JobFields::applyBudget);
    connect(m_budget->lineEdit(), &QLineEdit::editingFinished, this, &JobFields::applyBudget);
    connect(&settings, &SettingsStore::collectingEdits, this,
            [this](bool& areValid) { areValid &= applyBudget(); });

    for (const auto show : {&JobFields::showBudget, &JobFields::showDevices}) {
        connect(&settings, &SettingsStore::changed, this, show);
        (this->*show)();
    }
    connect(&devices, &DeviceWatch::changed, this, &JobFields::showDevices);
}

void JobFields::offerModels(ActiveModel& model)
{
    using Source = ActiveModel::Source;
    auto* const box = new QComboBox(this);
    describeField(box, "Model", "A bundled model, or the one that you last opened or trained.");
    box->setFixedWidth(fontMetrics().horizontalAdvance("Neural A*") + 38);
    auto* const planner = findChild<QComboBox*>("Planner");
    static_cast<QHBoxLayout*>(layout())->insertWidget(layout()->indexOf(planner) + 1, box);
    setTabOrder(planner, box);
    const auto show = [box, &model] {
        box->clear();
        box->addItem(model.isOnPicture() ? "Terrain" : "Neural A*", static_cast<int>(Source::BundledUnet));
        if (!model.isOnPicture())
            box->addItem("Guide", static_cast<int>(Source::BundledGuide));
        if (model.own())
            box->addItem(textOf(model.own()->name), static_cast<int>(Source::Own));
        box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
        box->setCurrentIndex(std::max(0, box->findData(static_cast<int>(model.source()))));
    };
    connect(&model, &ActiveModel::changed, box, show);
    show();
    m_settings.keepUp(box, [box](const Settings& all) { box->setVisible(all.costs != Costs::Plain); });
    connect(box, &QComboBox::activated, this, [this, box, &model] {
        model.choose(static_cast<Source>(box->currentData().toInt()));
        emit plannerChosen();
    });
}

void JobFields::showBudget()
{
    const std::optional<std::int64_t> budget = m_settings.get().budget;
    if (std::exchange(m_shownBudget, budget) != budget || m_budget->currentText().isEmpty())
        m_budget->setEditText(budget ? textOf(formatBytes(*budget)) : budgetPresets.front());
}

void JobFields::showDevices()
{
    m_device->clear();
    m_device->addItem("Automatic", "auto");
    m_device->addItem("CPU", "cpu");
    for (const DeviceInfo& gpu : m_devices.gpus())
        m_device->addItem(textOf(gpu.id, " ", gpu.name), textOf(gpu.id));
    m_device->view()->setMinimumWidth(m_device->view()->sizeHintForColumn(0) + 24);
    m_device->setCurrentIndex(m_device->findData(textOf(m_settings.get().device)));
}

bool JobFields::applyBudget()
{
    if (m_shownBudget && m_budget->currentText() == textOf(formatBytes(*m_shownBudget)))
        return true; // The text is rounded, and the setting is not.
    try {
        Settings settings = m_settings.get();
        m_shownBudget = settings.budget = budgetIn(m_budget->currentText());
        m_settings.set(settings);
        m_budget->lineEdit()->setCursorPosition(0);
        return true;
    } catch (const InputError& error) {
        emit m_notices.failed(plainText(error.what()));
        return false;
    }
}

void JobFields::addField(const QString& label, QWidget* field, const QString& help)
{
    auto* const caption = withRole("muted", new QLabel(label));
    caption->setIndent(7);
    caption->setBuddy(field);
    describeField(field, label, help);
    layout()->addWidget(caption);
    layout()->addWidget(field);
}

} // namespace astarscope::ui
