#pragma once

#include "ui/widgets/notice_bar.h"

namespace astarscope::ui {

struct Workbench;

/// Tells of errors and warnings until the user goes on, and offers a way out where there is one.
class ErrorBar : public NoticeBar {
    Q_OBJECT

public:
    explicit ErrorBar(Workbench& workbench);

private:
    void warn(const QStringList& warnings);
    void checkReading();

    Workbench& m_workbench;
};

} // namespace astarscope::ui
