#pragma once

#include "ui/window/screen.h"

namespace astarscope::ui {

/// The data, and then memory, loss and scores per epoch, between the form and the hardest search.
class TrainScreen : public Screen {
    Q_OBJECT

public:
    TrainScreen(Workbench& workbench, const SharedActions& shared);

private:
    QWidget* makeCentre(Workbench& workbench);
    QList<QAction*> makeActions(Workbench& workbench);
    void placePanels() override;

    Panel* m_form;
    Panel* m_search = nullptr;
};

} // namespace astarscope::ui
