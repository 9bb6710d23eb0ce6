#pragma once

#include "ui/window/screen.h"

namespace astarscope::ui {

/// The map over its memory per step, between the folder's maps and those who hold the memory.
class SearchScreen : public Screen {
    Q_OBJECT

public:
    SearchScreen(Workbench& workbench, const SharedActions& shared);

private:
    void placePanels() override;

    Panel* m_folder;
    Panel* m_settings;
};

} // namespace astarscope::ui
