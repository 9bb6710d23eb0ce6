#pragma once

#include "ui/window/screen.h"

namespace astarscope::ui {

/// Memory stacked by source line, over the table of those lines, and beside the map or the segments.
class ProfileScreen : public Screen {
    Q_OBJECT

public:
    ProfileScreen(Workbench& workbench, const SharedActions& shared);

    StepPlot& stepPlot() const override;

private:
    QList<QAction*> makeActions(Workbench& workbench);
    void placePanels() override;

    StepPlot* m_leadingPlot;
    Panel* m_lines;
    Panel* m_epochs;
    Panel* m_map;
    Panel* m_segments;
    Panel* m_marks;
};

} // namespace astarscope::ui
