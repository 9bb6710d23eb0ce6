#pragma once

#include <QWidget>

namespace astarscope::ui {

class MapDocument;
class Notices;
class SettingsStore;

/// A training's data, its folder and its settings.
class TrainingPanel : public QWidget {
    Q_OBJECT

public:
    TrainingPanel(SettingsStore& settings, const MapDocument& document, Notices& notices);

signals:
    void exampleWanted();

private:
    QWidget* makePaths();
    QWidget* makeReadingButton(const MapDocument& document);

    SettingsStore& m_settings;
};

} // namespace astarscope::ui
