#pragma once

#include <QFormLayout>

class QLabel;

namespace astarscope::ui {

/// Gives a field the name and the help that a label, a tooltip and a screen reader show.
void describeField(QWidget* field, const QString& name, const QString& help);

/// A form that fits a narrow panel. The labels of all forms line up.
QFormLayout* makeForm(QWidget* panel);
void addRow(QFormLayout& form, const QString& name, QWidget* field);
void addRow(QFormLayout& form, const QString& name, QWidget* field, const QString& help);

QWidget* inRow(std::initializer_list<QWidget*> parts);

/// The column's parts keep to its top.
void stackIn(QWidget* panel, std::initializer_list<QWidget*> parts);

/// A label that wraps, and never takes its text for markup.
QLabel* makeNote(const QString& text = {});

} // namespace astarscope::ui
