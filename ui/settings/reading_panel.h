#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSlider;
class QSpinBox;

namespace astarscope::ui {

class JobControl;
class MapDocument;
class Notices;

/// Says how the open map was read, and reads it in other ways as they are chosen.
class ReadingPanel : public QWidget {
    Q_OBJECT

public:
    ReadingPanel(MapDocument& document, JobControl& jobs, Notices& notices);

private:
    void showReading();
    void apply();

    MapDocument& m_document;
    JobControl& m_jobs;
    Notices& m_notices;
    QFormLayout* m_form;
    QLabel* m_description;
    QCheckBox* m_invert;
    QCheckBox* m_unknownIsFree;
    QCheckBox* m_usesThreshold;
    QSlider* m_threshold;
    QLineEdit* m_size;
    QComboBox* m_array;
    QSpinBox* m_index;
};

} // namespace astarscope::ui
