#include "ui/widgets/file_dialogs.h"

#include <QFileDialog>

namespace astarscope::ui {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode)
{
    auto* const dialog = new QFileDialog(parent->window(), title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    return dialog;
}

} // namespace

void askToOpen(QWidget* parent, const QString& title, const QString& filters,
               const std::function<void(QStringList)>& open)
{
    QFileDialog* const dialog = makeDialog(parent, title, QFileDialog::ExistingFiles);
    dialog->setNameFilters({filters, "All files (*)"});
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, open);
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const std::function<void(QString)>& open)
{
    QFileDialog* const dialog = makeDialog(parent, title, QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, open);
    dialog->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& name, const QStringList& filters,
               const std::function<void(QString)>& save)
{
    QFileDialog* const dialog = makeDialog(parent, title, QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    // The extension is always on show, or a native dialog would not ask before replacing that file.
    const auto useExtensionOf = [dialog, name](const QString& filter) {
        const QString typed =
            dialog->isVisible() ? QFileInfo(dialog->selectedFiles().value(0)).completeBaseName() : QString();
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
        dialog->selectFile((typed.isEmpty() ? name : typed) + '.' + dialog->defaultSuffix());
    };
    useExtensionOf(filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useExtensionOf);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, save);
    dialog->open();
}

} // namespace astarscope::ui
