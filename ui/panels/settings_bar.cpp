#include "ui/panels/settings_bar.h"

#include "ui/model/workbench.h"
#include "ui/wording.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>

namespace astarscope::ui {
namespace {

constexpr std::array budgetPresets{"Automatic",        "256 MiB",           "1 GiB",
                                   "4 GiB (GTX 1650)", "8 GiB (RTX 4060)",  "12 GiB (RTX 3060)",
                                   "16 GiB (T4)",      "24 GiB (RTX 4090)", "40 GiB (A100)",
                                   "80 GiB (H100)"};

/// In the order of the engine box's entries.
std::array<std::vector<Engine>, 3> engineChoices()
{
    return {{{Engine::Sparse}, {Engine::Dense}, {Engine::Dense, Engine::Sparse}}};
}

std::optional<std::int64_t> budgetIn(const QString& text)
{
    const QString size = text.section('(', 0, 0).trimmed();
    if (size.isEmpty() || QString(budgetPresets.front()).startsWith(size, Qt::CaseInsensitive))
        return std::nullopt;
    return parseBytes(size.toStdString());
}

} // namespace

SettingsBar::SettingsBar(Workbench& workbench)
    : QToolBar(tr("Settings")),
      m_workbench(workbench),
      m_engine(new QComboBox),
      m_moves(new QComboBox),
      m_gRatio(new QDoubleSpinBox),
      m_backward(new QCheckBox(tr("Backward"))),
      m_learned(new QCheckBox(tr("Learned"))),
      m_device(new QComboBox),
      m_budget(new QComboBox)
{
    m_engine->addItems({tr("Sparse"), tr("Dense"), tr("Both")});
    for (const Moves moves : enumValues<Moves>())
        m_moves->addItem(capitalised(words(nameOf(moves))));
    m_gRatio->setRange(0, 1);
    m_gRatio->setSingleStep(0.05);
    m_gRatio->setKeyboardTracking(false);
    m_backward->setToolTip(toolTipOf(tr("Also find the gradient of the L1 loss against a shortest path. "
                                        "Without it, no engine saves its steps.")));
    m_learned->setToolTip(
        toolTipOf(tr("Take the costs from a model: the one that you have opened, or else the bundled one.")));
    m_device->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_budget->setEditable(true);
    m_budget->setCompleter(nullptr);
    m_budget->setInsertPolicy(QComboBox::NoInsert);
    for (const char* preset : budgetPresets)
        m_budget->addItem(preset);

    addField(tr("Engine"), m_engine,
             tr("Dense saves a whole map for every step, as the published code does. Sparse gives the same "
                "gradient without."));
    addField(tr("Moves"), m_moves,
             tr("Moore: eight neighbours at equal cost. Octile: longer diagonals that cut no corners. Four: "
                "no diagonals."));
    addField(tr("g-ratio"), m_gRatio,
             tr("The weight of the cost so far: 0 is best-first, 0.5 is A*, and 1 is Dijkstra."));
    addSeparator();
    addWidget(m_backward);
    addWidget(m_learned);
    addSeparator();
    addField(tr("Device"), m_device, tr("Automatic takes a usable GPU, or else the CPU."));
    addField(tr("Budget"), m_budget,
             tr("The most that each run may reserve. Pick a card or type a size; Automatic is 80% of what is "
                "available."));

    for (const QComboBox* box : {m_engine, m_moves, m_device})
        connect(box, &QComboBox::activated, this, &SettingsBar::applyChoices);
    connect(m_gRatio, &QDoubleSpinBox::valueChanged, this, &SettingsBar::applyChoices);
    for (const QCheckBox* box : {m_backward, m_learned})
        connect(box, &QCheckBox::clicked, this, &SettingsBar::applyChoices);
    connect(m_budget, &QComboBox::activated, this, &SettingsBar::applyBudget);
    connect(m_budget->lineEdit(), &QLineEdit::editingFinished, this, &SettingsBar::applyBudget);
    connect(&workbench, &Workbench::settingsChanged, this, &SettingsBar::showSettings);
    connect(&workbench, &Workbench::deviceChanged, this, &SettingsBar::showDevices);
    // Run files bring their own settings.
    connect(&workbench, &Workbench::mapChanged, this, [this] {
        for (QWidget* field : std::initializer_list<QWidget*>{m_engine, m_moves, m_gRatio, m_backward,
                                                              m_learned, m_device, m_budget})
            field->setEnabled(m_workbench.map() != nullptr);
    });
    showDevices();
    showSettings();
}

void SettingsBar::addField(const QString& label, QWidget* field, const QString& help)
{
    auto* const caption = new QLabel(label);
    caption->setContentsMargins(6, 0, 3, 0);
    caption->setBuddy(field);
    field->setObjectName(label);
    field->setAccessibleName(label);
    field->setToolTip(toolTipOf(help));
    addWidget(caption);
    addWidget(field);
}

void SettingsBar::showSettings()
{
    const Settings& settings = m_workbench.settings();
    const QSignalBlocker blocker(m_gRatio);
    const auto engines = engineChoices();
    m_engine->setCurrentIndex(
        static_cast<int>(std::find(engines.begin(), engines.end(), settings.engines) - engines.begin()));
    m_moves->setCurrentIndex(static_cast<int>(settings.moves));
    m_gRatio->setValue(settings.gRatio);
    m_backward->setChecked(settings.backward);
    m_learned->setChecked(settings.learned);
    m_device->setCurrentIndex(m_device->findData(words(settings.device)));
    if (m_shownBudget != settings.budget || m_budget->currentText().isEmpty())
        m_budget->setEditText(settings.budget ? words(formatBytes(*settings.budget)) : budgetPresets.front());
    m_shownBudget = settings.budget;
}

void SettingsBar::showDevices()
{
    m_device->clear();
    m_device->addItem(tr("Automatic"), "auto");
    m_device->addItem(tr("CPU"), "cpu");
    for (const DeviceInfo& gpu : m_workbench.gpus())
        m_device->addItem(words(gpu.id, " ", gpu.name), words(gpu.id));
    m_device->setCurrentIndex(m_device->findData(words(m_workbench.settings().device)));
}

void SettingsBar::applyChoices()
{
    m_workbench.setSettings({.engines = engineChoices().at(m_engine->currentIndex()),
                             .moves = static_cast<Moves>(m_moves->currentIndex()),
                             .gRatio = m_gRatio->value(),
                             .backward = m_backward->isChecked(),
                             .learned = m_learned->isChecked(),
                             .device = m_device->currentData().toString().toStdString(),
                             .budget = m_workbench.settings().budget});
}

bool SettingsBar::applyBudget()
{
    try {
        Settings settings = m_workbench.settings();
        m_shownBudget = settings.budget = budgetIn(m_budget->currentText());
        m_workbench.setSettings(settings);
        return true;
    } catch (const InputError& error) {
        emit rejected(plainText(error.what()));
        return false;
    }
}

} // namespace astarscope::ui
