#include "ui/settings/settings_form.h"

#include "core/base/errors.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/settings/settings_store.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>

namespace astarscope::ui {

SettingsForm::SettingsForm(const std::vector<Setting>& settings, Notices& notices,
                           const std::function<bool(const Setting&)>& isWanted)
    : m_notices(notices)
{
    QFormLayout& form = *makeForm(this);
    for (const Setting& setting : settings) {
        if (isWanted && !isWanted(setting))
            continue;
        QWidget* const field = setting.kind == SettingKind::Switch   ? makeSwitch(setting)
                               : setting.kind == SettingKind::Choice ? makeChoice(setting)
                                                                     : makeLine(setting);
        const QString name = textOf(setting.label);
        const QString help =
            textOf(setting.help, ".",
                   setting.automatic.empty() ? "" : concat(" Automatic: ", setting.automatic, "."));
        const bool isFraction = setting.kind == SettingKind::Real && setting.bounds.highest <= 1;
        describeField(field, name, help);
        if (isFraction)
            addRow(form, name, withSlider(setting, static_cast<QLineEdit*>(field)));
        else
            addRow(form, name, field);
    }
    emit valuesSet();
}

void SettingsForm::bind(SettingsStore& store, SettingValues& (*place)(Settings&))
{
    store.observe(this, [this, place](Settings settings) { setValues(place(settings)); });
    connect(this, &SettingsForm::edited, &store, [&store, place](const SettingValues& values) {
        store.change([&](Settings& settings) { place(settings) = values; });
    });
    collectWith(store);
}

void SettingsForm::collectWith(const SettingsStore& store)
{
    connect(&store, &SettingsStore::collectingEdits, this, [this](bool& areValid) {
        for (const auto& takeTyped : m_takeTyped)
            areValid &= takeTyped();
    });
}

void SettingsForm::setValues(const SettingValues& values)
{
    m_values = values;
    emit valuesSet();
}

QWidget* SettingsForm::makeSwitch(const Setting& setting)
{
    auto* const box = new QCheckBox(textOf(setting.label));
    connect(box, &QCheckBox::clicked, this,
            [this, &setting](bool isOn) { take(setting, isOn ? "true" : "false"); });
    connect(this, &SettingsForm::valuesSet, box,
            [=, this, &setting] { box->setChecked(valueOf(setting) == "true"); });
    return box;
}

QWidget* SettingsForm::makeChoice(const Setting& setting)
{
    auto* const box = new QComboBox;
    if (setting.usual.empty())
        box->addItem("Automatic", "");
    for (const std::string& choice : setting.choices)
        box->addItem(capitalised(textOf(choice)), textOf(choice));
    connect(box, &QComboBox::activated, this,
            [=, this, &setting] { take(setting, box->currentData().toString()); });
    connect(this, &SettingsForm::valuesSet, box,
            [=, this, &setting] { box->setCurrentIndex(box->findData(valueOf(setting))); });
    return box;
}

QLineEdit* SettingsForm::makeLine(const Setting& setting)
{
    auto* const line = new QLineEdit;
    line->setPlaceholderText(setting.usual.empty() ? "Automatic" : textOf(setting.usual));
    const auto takeTyped = [=, this, &setting] {
        if (!line->isModified())
            return true;
        line->setModified(false);
        const bool isTaken = take(setting, line->text().trimmed());
        line->setModified(!isTaken);
        return isTaken;
    };
    connect(line, &QLineEdit::editingFinished, this, takeTyped);
    connect(this, &SettingsForm::valuesSet, line, [=, this, &setting] {
        if (!line->isModified())
            line->setText(valueOf(setting));
    });
    m_takeTyped.emplace_back(takeTyped);
    return line;
}

QWidget* SettingsForm::withSlider(const Setting& setting, QLineEdit* line)
{
    constexpr int notches = 100;
    auto* const slider = new QSlider(Qt::Horizontal);
    slider->setAccessibleName(line->accessibleName());
    slider->setRange(qRound(setting.bounds.lowest * notches) + (setting.bounds.excludesLowest ? 1 : 0),
                     qRound(setting.bounds.highest * notches));
    connect(slider, &QSlider::valueChanged, this, [=, this, &setting](int notch) {
        line->setModified(false);
        take(setting, textOf(1.0 * notch / notches));
    });
    connect(this, &SettingsForm::valuesSet, slider, [=, this, &setting] {
        const QSignalBlocker blocker(slider);
        if (!slider->isSliderDown())
            slider->setValue(valueOf(setting).isEmpty() ? notches / 2
                                                        : qRound(valueOf(setting).toDouble() * notches));
    });
    line->setPlaceholderText(setting.usual.empty() ? "Auto" : textOf(setting.usual));
    line->setFixedWidth(line->fontMetrics().horizontalAdvance("0.000") + 14);
    return inRow({slider, line});
}

QString SettingsForm::valueOf(const Setting& setting) const
{
    return textOf(m_values.contains(setting.key) ? m_values.at(setting.key) : setting.usual);
}

bool SettingsForm::take(const Setting& setting, const QString& value)
{
    SettingValues values = m_values;
    try {
        choose(values, setting, value.toStdString());
    } catch (const InputError& error) {
        emit m_notices.failed(plainText(error.what()));
        return false;
    }
    setValues(values);
    emit edited(values);
    return true;
}

} // namespace astarscope::ui
