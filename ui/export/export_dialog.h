#pragma once

#include "ui/export/export.h"

#include <QDialog>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QSpinBox;

namespace astarscope::ui {

/// Shows a figure as it will be exported, and lets the user choose its panel and its sizes.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, FigureRuns runs, const FigureOptions& options);

    FigureOptions options() const;

signals:
    void copyWanted();
    void saveWanted(const QString& path);

private:
    QLayout* makeFields();
    void showPreview();
    void askForFile();

    FigureRuns m_runs;
    FigureOptions m_given;
    QComboBox* m_panel;
    QDoubleSpinBox* m_width;
    QDoubleSpinBox* m_height;
    QDoubleSpinBox* m_lineWidth;
    QSpinBox* m_resolution;
    QLabel* m_preview;
};

} // namespace astarscope::ui
