#pragma once

#include "ui/window/screen.h"

namespace astarscope::ui {

/// A table of planners over their steps against length, between the worst problems and the maps of one.
class CompareScreen : public Screen {
    Q_OBJECT

public:
    CompareScreen(Workbench& workbench, const SharedActions& shared);

private:
    void placePanels() override;

    Panel* m_form;
    Panel* m_worst;
    Panel* m_table;
    Panel* m_problem = nullptr;
};

} // namespace astarscope::ui
