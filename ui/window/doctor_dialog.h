#pragma once

#include "ui/common/task_group.h"

#include <QDialog>

namespace astarscope::ui {

/// The report of `astarscope doctor`, made in the background.
class DoctorDialog : public QDialog {
    Q_OBJECT

public:
    explicit DoctorDialog(QWidget* parent);

private:
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
