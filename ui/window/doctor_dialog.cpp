#include "ui/window/frame_parts.h"

#include "core/diagnostics/doctor.h"
#include "ui/common/task_group.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QVBoxLayout>

namespace astarscope::ui {
namespace {

class DoctorDialog final : public QDialog {
public:
    explicit DoctorDialog(QWidget* parent) : QDialog(parent)
    {
        setWindowTitle("Devices and Self-Check");
        resize(860, 480);

        auto* const report = new QPlainTextEdit("Checking every device…");
        report->setAccessibleName("Report");
        report->setReadOnly(true);
        report->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* const layout = new QVBoxLayout(this);
        layout->addWidget(report);
        layout->addWidget(buttons);

        connect(&m_tasks, &TaskGroup::failed, report, &QPlainTextEdit::setPlainText);
        m_tasks.start([report](const TaskLink& link) {
            link.post(
                [report, text = QString::fromStdString(toText(checkUp()))] { report->setPlainText(text); });
        });

        // Deleting it waits for the check, which the UI thread must not.
        const auto deleteIfDone = [this] {
            if (!isVisible() && !m_tasks.isBusy())
                deleteLater();
        };
        connect(this, &QDialog::finished, this, deleteIfDone, Qt::QueuedConnection);
        connect(&m_tasks, &TaskGroup::busyChanged, this, deleteIfDone);
    }

private:
    TaskGroup m_tasks;
};

} // namespace

void showDoctorDialog(QWidget* parent)
{
    (new DoctorDialog(parent))->show();
}

} // namespace astarscope::ui
