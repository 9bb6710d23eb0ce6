#pragma once

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QSpinBox;

namespace astarscope::ui {

class ActiveModel;
class Inspector;

/// Chooses what of the model's inside is drawn on the map.
class ModelPanel : public QWidget {
    Q_OBJECT

public:
    ModelPanel(Inspector& inspector, ActiveModel& model);

private:
    void showModel();
    void showRequest();
    void applyRequest();

    Inspector& m_inspector;
    ActiveModel& m_model;
    QFormLayout* m_form;
    QLabel* m_name;
    QComboBox* m_target;
    QComboBox* m_layer;
    QSpinBox* m_channel;
    QLabel* m_note;
};

} // namespace astarscope::ui
