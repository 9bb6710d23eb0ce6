#pragma once

#include <QStatusBar>

class QLabel;

namespace astarscope::ui {

class ElidingLabel;
struct Workbench;

/// Says what is on show and on which device, and gives the window its title.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Workbench& workbench);

private:
    void refresh();

    Workbench& m_workbench;
    ElidingLabel* m_subject;
    QLabel* m_device;
};

} // namespace astarscope::ui
