#pragma once

#include "ui/common/wording.h"
#include "ui/model/settings/settings_store.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>

namespace astarscope::ui {

/// Makes widgets that each edit one setting, and show it when something else changes it. A setting is named
/// by the members that lead to it: `&Settings::training, &TrainingChoices::seed`.
class SettingFields {
public:
    explicit SettingFields(SettingsStore& settings) : m_settings(settings) {}

    QCheckBox* check(const QString& text, auto... path)
    {
        auto* const box = new QCheckBox(text);
        connect(box, &QCheckBox::clicked, std::identity(), path...);
        keepUp(
            box, [box](bool isOn) { box->setChecked(isOn); }, path...);
        return box;
    }

    /// For an enum. An optional one gets "Automatic" as well.
    template <class Enum>
    QComboBox* choice(auto... path)
    {
        using Value = std::remove_cvref_t<decltype((Settings{}.*....*path))>;
        constexpr int first = std::is_enum_v<Value> ? 0 : 1;
        auto* const box = new QComboBox;
        if (first > 0)
            box->addItem(QObject::tr("Automatic"));
        for (const Enum value : enumValues<Enum>())
            box->addItem(capitalised(textOf(nameOf(value))));
        connect(
            box, &QComboBox::activated,
            [](int index) { return index < first ? Value() : static_cast<Enum>(index - first); }, path...);
        keepUp(
            box,
            [box](std::optional<Enum> value) {
                box->setCurrentIndex(value ? static_cast<int>(*value) + first : 0);
            },
            path...);
        return box;
    }

    /// With `unsetText`, the setting is optional, and `lowest` stands for its absence.
    template <class Number>
    auto* number(Number lowest, Number highest, const QString& unsetText, auto... path)
    {
        using Value = std::remove_cvref_t<decltype((Settings{}.*....*path))>;
        using Box = std::conditional_t<std::is_integral_v<Number>, QSpinBox, QDoubleSpinBox>;
        auto* const box = new Box;
        if constexpr (std::is_floating_point_v<Number>)
            box->setDecimals(std::is_arithmetic_v<Value> ? 2 : 6);
        box->setRange(lowest, highest);
        box->setSpecialValueText(unsetText);
        box->setKeyboardTracking(false);
        QObject::connect(&m_settings, &SettingsStore::collectingEdits, box, [box] {
            if (box->window()->focusWidget() == box)
                box->interpretText();
        });
        connect(
            box, &Box::valueChanged,
            [lowest](Number value) {
                return std::is_arithmetic_v<Value> || value != lowest ? value : Value();
            },
            path...);
        keepUp(
            box, [box, lowest](std::optional<Number> value) { box->setValue(value.value_or(lowest)); },
            path...);
        return box;
    }

    QLineEdit* path(const QString& unsetText, auto... path)
    {
        auto* const line = new QLineEdit;
        line->setPlaceholderText(unsetText);
        connect(
            line, &QLineEdit::textChanged, [](const QString& text) { return toPath(text).string(); },
            path...);
        keepUp(
            line,
            [line](const std::string& text) {
                if (toPath(line->text()).string() != text)
                    line->setText(fromPath(text));
            },
            path...);
        return line;
    }

private:
    template <class Widget, class Sender, class Argument>
    void connect(Widget* field, void (Sender::*signal)(Argument), auto toSetting, auto... path)
    {
        QObject::connect(field, signal, field, [=, &store = m_settings](Argument value) {
            store.change([&](Settings& settings) { (settings.*....*path) = toSetting(value); });
        });
    }

    void keepUp(QWidget* field, auto show, auto... path)
    {
        const auto refresh = [=, &settings = m_settings.get()] {
            const QSignalBlocker blocker(field);
            show((settings.*....*path));
        };
        QObject::connect(&m_settings, &SettingsStore::changed, field, refresh);
        refresh();
    }

    SettingsStore& m_settings;
};

} // namespace astarscope::ui
