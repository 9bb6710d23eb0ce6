#pragma once

#include <QWidget>

namespace astarscope::ui {

class Notices;
class SettingsStore;

/// The settings that define a search.
class SearchPanel : public QWidget {
    Q_OBJECT

public:
    SearchPanel(SettingsStore& settings, Notices& notices);
};

} // namespace astarscope::ui
