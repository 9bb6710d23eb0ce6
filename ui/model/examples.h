#pragma once

#include "ui/model/mode_switch.h"
#include "ui/model/settings/settings.h"

#include <map>

namespace astarscope::ui {

struct Workbench;

/// What a new user can look at without any files. An example lends its settings only while its screen is in
/// front.
class Examples : public QObject {
    Q_OBJECT

public:
    explicit Examples(Workbench& workbench);

    /// Both engines on a sample map, under a budget that the dense one runs out of.
    void openSearch();
    /// Plain A* beside the bundled guide, on the same map.
    void openGuide();
    /// A picture of terrain, with the bundled model that finds its costs.
    void openPicture();
    /// A training that keeps its graphs, under a budget that lasts for some epochs.
    void openRetention();
    /// A recorded PyTorch training, before and after its search is made sparse.
    void openProfile();

signals:
    void sideBySideWanted();

private:
    /// Asks first if there is something to lose.
    void open(Mode mode, const QString& whatIsLost, const std::function<void()>& fill);
    void swapSettings(Mode left);

    Workbench& m_workbench;
    std::map<Mode, Settings> m_setAside;
};

} // namespace astarscope::ui
