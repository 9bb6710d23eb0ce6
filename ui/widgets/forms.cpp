#include "ui/widgets/forms.h"

#include "ui/common/wording.h"

#include <QCheckBox>

namespace astarscope::ui {

void describeField(QWidget* field, const QString& name, const QString& help)
{
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setAccessibleDescription(help);
    field->setToolTip(toolTipOf(help));
}

void addRow(QFormLayout& form, const QString& name, QWidget* field, const QString& help)
{
    describeField(field, name, help);
    field->setMinimumWidth(70); // Less than the widest value would ask for.
    if (qobject_cast<QCheckBox*>(field))
        form.addRow(field);
    else
        form.addRow(name, field);
}

QFormLayout* makeForm(QWidget* panel)
{
    auto* const form = new QFormLayout(panel);
    form->setContentsMargins(6, 6, 6, 4);
    form->setVerticalSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

} // namespace astarscope::ui
