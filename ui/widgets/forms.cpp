#include "ui/widgets/forms.h"

#include "ui/common/wording.h"

#include <QCheckBox>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace astarscope::ui {

namespace {

QBoxLayout* fill(QBoxLayout* box, BoxGaps gaps, std::initializer_list<BoxPart> parts)
{
    box->setContentsMargins(gaps.margins);
    box->setSpacing(gaps.spacing);
    for (const BoxPart& part : parts)
        part.widget ? box->addWidget(part.widget, part.stretch) : box->addLayout(part.layout, part.stretch);
    return box;
}

} // namespace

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
    form->setSpacing(formSpacing);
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

QBoxLayout* makeRow(QWidget* owner, BoxGaps gaps, std::initializer_list<BoxPart> parts)
{
    return fill(new QHBoxLayout(owner), gaps, parts);
}

QBoxLayout* makeColumn(QWidget* owner, BoxGaps gaps, std::initializer_list<BoxPart> parts)
{
    return fill(new QVBoxLayout(owner), gaps, parts);
}

QWidget* inRow(std::initializer_list<BoxPart> parts, int spacing)
{
    return makeRow(new QWidget, {.spacing = spacing}, parts)->parentWidget();
}

QWidget* inColumn(std::initializer_list<BoxPart> parts)
{
    return makeColumn(new QWidget, {.spacing = formSpacing}, parts)->parentWidget();
}

QWidget* above(QWidget* upper, QWidget* lower)
{
    return makeColumn(new QWidget, {.spacing = 0}, {{upper, 1}, lower})->parentWidget();
}

QCheckBox* makeCheckBox(const QString& text, const QString& help, const std::function<void(bool)>& onClick)
{
    auto* const box = new QCheckBox(text);
    describeField(box, text, help);
    QObject::connect(box, &QCheckBox::clicked, box, onClick);
    return box;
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
    QBoxLayout* const column = makeColumn(new QWidget, {.margins = {10, 8, 10, 8}}, {content});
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
