#pragma once

#include <QFormLayout>

class QAction;
class QLabel;
class QToolButton;

namespace astarscope::ui {

/// Gives a field the name and the help that a label, a tooltip and a screen reader show.
void describeField(QWidget* field, const QString& name, const QString& help);

/// A form that fits a narrow panel. The labels of all forms line up.
QFormLayout* makeForm(QWidget* panel);
void addRow(QFormLayout& form, const QString& name, QWidget* field);
void addRow(QFormLayout& form, const QString& name, QWidget* field, const QString& help);

QWidget* inRow(std::initializer_list<QWidget*> parts);

/// The upper one gets all spare height.
QWidget* above(QWidget* upper, QWidget* lower);

void stackIn(QWidget* panel, std::initializer_list<QWidget*> parts);

/// The role picks a look from the style sheet: "panel", "muted", "heading", "button" or "primary".
template <class Widget>
Widget* withRole(const char* role, Widget* widget)
{
    widget->setProperty("role", role);
    return widget;
}

/// A button that shows an action's icon, and with a role its text too.
QToolButton* makeButton(QAction* action, const char* role = nullptr);

/// Gives a panel's content its margins, and lets it scroll.
QWidget* scrolling(QWidget* content);

/// A label that wraps, and never takes its text for markup.
QLabel* makeNote(const QString& text = {});

} // namespace astarscope::ui
