#include "ui/settings/settings_panels.h"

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
    settings.observe(box, [=](const Settings& all) { box->setCurrentIndex(static_cast<int>(all.*member)); });
    return box;
}

void addField(QWidget* row, const QString& label, QWidget* field, const QString& help)
{
    auto* const caption = withRole("muted", new QLabel(label));
    caption->setIndent(7);
    caption->setBuddy(field);
    describeField(field, label, help);
    row->layout()->addWidget(caption);
    row->layout()->addWidget(field);
}

/// The box stays narrow, so its list must make room for itself.
void fitList(QComboBox* box)
{
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
}

/// It is there while the planner is a learned one.
void addModelBox(QWidget* row, SettingsStore& settings, ActiveModel& model,
                 const std::function<void()>& onChosen)
{
    using Source = ActiveModel::Source;
    auto* const box = new QComboBox;
    row->layout()->addWidget(box);
    describeField(box, "Model", "A bundled model, or the one that you last opened or trained.");
    box->setFixedWidth(row->fontMetrics().horizontalAdvance("Neural A*") + 38);
    const auto show = [box, &model] {
        box->clear();
        box->addItem(model.isOnPicture() ? "Terrain" : "Neural A*", static_cast<int>(Source::BundledUnet));
        if (!model.isOnPicture())
            box->addItem("Guide", static_cast<int>(Source::BundledGuide));
        if (model.own())
            box->addItem(textOf(model.own()->name), static_cast<int>(Source::Own));
        fitList(box);
        box->setCurrentIndex(std::max(0, box->findData(static_cast<int>(model.source()))));
    };
    QObject::connect(&model, &ActiveModel::changed, box, show);
    show();
    settings.observe(box, [box](const Settings& all) { box->setVisible(all.costs != Costs::Plain); });
    QObject::connect(box, &QComboBox::activated, box, [box, &model, onChosen] {
        model.choose(static_cast<Source>(box->currentData().toInt()));
        onChosen();
    });
}

QComboBox* makeDeviceBox(SettingsStore& settings, const DeviceWatch& devices)
{
    auto* const box = new QComboBox;
    const auto show = [box, &settings, &devices] {
        box->clear();
        box->addItem("Automatic", "auto");
        box->addItem("CPU", "cpu");
        for (const DeviceInfo& gpu : devices.gpus())
            box->addItem(textOf(gpu.id, " ", gpu.name), textOf(gpu.id));
        fitList(box);
        box->setCurrentIndex(box->findData(textOf(settings.get().device)));
    };
    QObject::connect(&settings, &SettingsStore::changed, box, show);
    QObject::connect(&devices, &DeviceWatch::changed, box, show);
    show();
    QObject::connect(box, &QComboBox::activated, box, [box, &settings] {
        settings.change([box](Settings& all) { all.device = box->currentData().toString().toStdString(); });
    });
    return box;
}

class BudgetBox final : public QComboBox {
public:
    BudgetBox(SettingsStore& settings, Notices& notices) : m_settings(settings), m_notices(notices)
    {
        setEditable(true);
        setCompleter(nullptr);
        setInsertPolicy(NoInsert);
        for (const char* preset : budgetPresets)
            addItem(preset);
        fitList(this);
        connect(this, &QComboBox::activated, this, &BudgetBox::apply);
        connect(lineEdit(), &QLineEdit::editingFinished, this, &BudgetBox::apply);
        connect(&settings, &SettingsStore::collectingEdits, this,
                [this](bool& areValid) { areValid &= apply(); });
        settings.observe(this, [this](const Settings& all) {
            if (std::exchange(m_shownBudget, all.budget) != all.budget || currentText().isEmpty())
                setEditText(all.budget ? textOf(formatBytes(*all.budget)) : budgetPresets.front());
        });
    }

private:
    /// False if the text is not a size.
    bool apply()
    {
        if (m_shownBudget && currentText() == textOf(formatBytes(*m_shownBudget)))
            return true; // The text is rounded, and the setting is not.
        try {
            Settings settings = m_settings.get();
            m_shownBudget = settings.budget = budgetIn(currentText());
            m_settings.set(settings);
            lineEdit()->setCursorPosition(0);
            return true;
        } catch (const InputError& error) {
            emit m_notices.failed(plainText(error.what()));
            return false;
        }
    }

    SettingsStore& m_settings;
    Notices& m_notices;
    std::optional<std::int64_t> m_shownBudget; ///< While it holds, the box keeps the user's own spelling.
};

} // namespace

QWidget* makeJobFields(SettingsStore& settings, const DeviceWatch& devices, Notices& notices,
                       const JobFieldChoices& offered)
{
    auto* const row = new QWidget;
    makeRow(row, {.margins = {0, 0, 8, 0}, .spacing = 5});
    if (offered.hasEngine)
        addField(row, "Engine", makeChoice(settings, &Settings::engines, {"Sparse", "Dense", "Both"}),
                 "Dense saves a whole map for every step, as the published code does. Sparse gives the same "
                 "gradient without. Training takes Both for Sparse.");
    if (offered.model) {
        QComboBox* const box = makeChoice(settings, &Settings::costs, {"A*", "Learned", "Both"});
        addField(row, "Planner", box,
                 "The learned one takes its costs, or its heuristic, from the model chosen beside it.");
        QObject::connect(box, &QComboBox::activated, box, offered.onPlannerChosen);
        addModelBox(row, settings, *offered.model, offered.onPlannerChosen);
    }
    QComboBox* const device = makeDeviceBox(settings, devices);
    QComboBox* const budget = new BudgetBox(settings, notices);
    for (QComboBox* box : {device, budget})
        box->setFixedWidth(row->fontMetrics().horizontalAdvance("Automatic") + 38);
    addField(row, "Device", device, "Automatic takes a usable GPU, or else the CPU.");
    addField(row, "Budget", budget,
             "The most that each run may reserve. Pick a card or type a size; Automatic is 80% of what is "
             "available.");
    return row;
}

} // namespace astarscope::ui
