#pragma once

#include <QStringList>

#include <functional>

class QWidget;

// Dialogs that do not block: each calls back if the user chooses something.
namespace astarscope::ui {

void askToOpen(QWidget* parent, const QString& title, const QString& filters,
               const std::function<void(QStringList)>& open);
void askForFolder(QWidget* parent, const QString& title, const std::function<void(QString)>& open);

/// A name typed with no extension gets the chosen filter's.
void askToSave(QWidget* parent, const QString& title, const QString& name, const QStringList& filters,
               const std::function<void(QString)>& save);

} // namespace astarscope::ui
