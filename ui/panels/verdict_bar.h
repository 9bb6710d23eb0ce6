#pragma once

#include "ui/panels/notice_bar.h"

namespace astarscope::ui {

class Workbench;

/// Says what the settings will do to memory, and afterwards what they did.
class VerdictBar : public NoticeBar {
    Q_OBJECT

public:
    explicit VerdictBar(Workbench& workbench);

private:
    void refresh();
    void showForecast();
    void showRuns();

    Workbench& m_workbench;
};

} // namespace astarscope::ui
