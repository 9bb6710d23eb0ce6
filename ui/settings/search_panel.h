#pragma once

#include <QWidget>

namespace astarscope::ui {

class SettingsStore;

/// The settings that define a search, in both modes.
class SearchPanel : public QWidget {
    Q_OBJECT

public:
    explicit SearchPanel(SettingsStore& settings);
};

} // namespace astarscope::ui
