#pragma once

#include <QAction>
#include <QFormLayout>

#include <functional>

class QCheckBox;
class QLabel;
class QToolButton;

namespace astarscope::ui {

constexpr int formSpacing = 6;

/// Gives a field the name and the help that a label, a tooltip and a screen reader show.
void describeField(QWidget* field, const QString& name, const QString& help);

/// A form that fits a narrow panel. The labels of all forms line up.
QFormLayout* makeForm(QWidget* panel);
void addRow(QFormLayout& form, const QString& name, QWidget* field);
void addRow(QFormLayout& form, const QString& name, QWidget* field, const QString& help);

/// A widget or a layout in a row or a column, with its share of the spare room.
struct BoxPart {
    BoxPart(QWidget* widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    BoxPart(QLayout* layout, int stretch = 0) : layout(layout), stretch(stretch) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch;
};

struct BoxGaps {
    QMargins margins;
    int spacing = -1; ///< That of the layout around it, or else the style's.
};

/// Without an owner, they are for use within another layout.
QBoxLayout* makeRow(QWidget* owner, BoxGaps gaps, std::initializer_list<BoxPart> parts = {});
QBoxLayout* makeColumn(QWidget* owner, BoxGaps gaps, std::initializer_list<BoxPart> parts = {});

QWidget* inRow(std::initializer_list<BoxPart> parts, int spacing = 4);
QWidget* inColumn(std::initializer_list<BoxPart> parts);

/// The upper one gets all spare height.
QWidget* above(QWidget* upper, QWidget* lower);

/// The role picks a look from the style sheet: "panel", "muted", "heading", "button" or "primary".
template <class Widget>
Widget* withRole(const char* role, Widget* widget)
{
    widget->setProperty("role", role);
    return widget;
}

/// Calls `slot`, which may take whether the action is checked, for as long as the owner lives.
QAction* makeAction(QObject* owner, const QString& text, const QKeySequence& keys, const auto& slot)
{
    auto* const action = new QAction(text, owner);
    action->setShortcut(keys);
    QObject::connect(action, &QAction::triggered, owner, slot);
    return action;
}

QCheckBox* makeCheckBox(const QString& text, const QString& help, const std::function<void(bool)>& onClick);

/// A button that shows an action's icon, and with a role its text too.
QToolButton* makeButton(QAction* action, const char* role = nullptr);

/// Gives a panel's content its margins, and lets it scroll.
QWidget* scrolling(QWidget* content);

/// A label that wraps, and never takes its text for markup.
QLabel* makeNote(const QString& text = {});

} // namespace astarscope::ui
