#include "ui/widgets/forms.h"

#include "ui/common/wording.h"

#include <QAction>
#include <QCheckBox>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace astarscope::ui {

void describeField(QWidget* field, const QString& name, const QString& help)
{
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setAccessibleDescription(help);
    field->setToolTip(toolTipOf(help));
}

QFormLayout* makeForm(QWidget* panel)
{
    auto* const form = new QFormLayout(panel);
    form->setContentsMargins(0, 0, 0, 0);
    form->setSpacing(6);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void addRow(QFormLayout& form, const QString& name, QWidget* field)
{
    field->setMinimumWidth(70); // Less than the widest value would ask for.
    if (qobject_cast<QCheckBox*>(field))
        return form.addRow(field);
    QLabel* const label = makeNote(name);
    label->setFixedWidth(label->fontMetrics().horizontalAdvance("Unknown cells") + 2);
    form.addRow(label, field);
}

void addRow(QFormLayout& form, const QString& name, QWidget* field, const QString& help)
{
    describeField(field, name, help);
    addRow(form, name, field);
}

QWidget* inRow(std::initializer_list<QWidget*> parts)
{
    auto* const whole = new QWidget;
    auto* const row = new QHBoxLayout(whole);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(4);
    for (QWidget* part : parts)
        row->addWidget(part);
    return whole;
}

QWidget* above(QWidget* upper, QWidget* lower)
{
    auto* const whole = new QWidget;
    auto* const column = new QVBoxLayout(whole);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(upper, 1);
    column->addWidget(lower);
    return whole;
}

void stackIn(QWidget* panel, std::initializer_list<QWidget*> parts)
{
    auto* const column = new QVBoxLayout(panel);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(6);
    for (QWidget* part : parts)
        column->addWidget(part);
}

QToolButton* makeButton(QAction* action, const char* role)
{
    auto* const button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->iconText());
    button->setAccessibleName(action->iconText());
    button->setIconSize({18, 18});
    button->setFocusPolicy(Qt::TabFocus); // A click takes the keys away from none of the views.
    button->setPopupMode(QToolButton::InstantPopup);
    if (role)
        withRole(role, button)->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QWidget* scrolling(QWidget* content)
{
    auto* const area = new QScrollArea;
    auto* const column = new QVBoxLayout(new QWidget);
    column->setContentsMargins(10, 8, 10, 8);
    column->addWidget(content);
    column->addStretch(1);
    area->setWidget(column->parentWidget());
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

QLabel* makeNote(const QString& text)
{
    auto* const label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

} // namespace astarscope::ui
