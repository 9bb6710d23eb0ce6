#pragma once

class QStatusBar;
class QWidget;

namespace astarscope::ui {

struct Workbench;

/// Says what is on show and on which device, and gives the window its title.
QStatusBar* makeStatusBar(Workbench& workbench);

/// The report of `astarscope doctor`, made in the background.
void showDoctorDialog(QWidget* parent);

} // namespace astarscope::ui
