#pragma once

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QSpinBox;

namespace astarscope {
struct MapOptions;
}

namespace astarscope::ui {

class Fold;
class MapDocument;
class Notices;
class SettingsForm;

/// Says how the open map was read, and asks for it to be read in other ways as they are chosen.
class ReadingPanel : public QWidget {
    Q_OBJECT

public:
    ReadingPanel(const MapDocument& document, Notices& notices);

signals:
    void optionsChosen(const MapOptions& options);

private:
    void showReading();

    const MapDocument& m_document;
    QLabel* m_description;
    SettingsForm* m_settings;
    QFormLayout* m_stackForm;
    QComboBox* m_array;
    QSpinBox* m_index;
    Fold* m_fold;
};

} // namespace astarscope::ui
