#pragma once

#include <QFormLayout>

namespace astarscope::ui {

/// Gives a field the name and the help that a label, a tooltip and a screen reader show.
void describeField(QWidget* field, const QString& name, const QString& help);
void addRow(QFormLayout& form, const QString& name, QWidget* field, const QString& help);

/// A form that fits a narrow dock.
QFormLayout* makeForm(QWidget* panel);

} // namespace astarscope::ui
