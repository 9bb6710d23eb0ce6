#pragma once

#include "ui/export/figure_runs.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;

namespace astarscope::ui {

/// The fields for a figure's options and for its runs' names.
class FigureForm : public QWidget {
    Q_OBJECT

public:
    /// `names` has one for each run of the session.
    FigureForm(const FigureRuns& runs, const QStringList& names, FigureOptions options);

    /// Throws InputError for a limit that is no number.
    FigureOptions options() const;
    QStringList names() const;

signals:
    void changed();

private:
    QWidget* makeContentFields(const QStringList& names);
    QWidget* makeSizeFields();
    QWidget* makeAxisFields();
    QLineEdit* makeLine(const QString& name, const QString& placeholder, const QString& help);
    /// It edits `value`, which can be automatic if it is an optional.
    template <class Value>
    QDoubleSpinBox* addNumber(QFormLayout& form, const QString& name, Bounds bounds, const QString& unit,
                              Value& value, const QString& help);
    void showFieldsOfPlot();

    const FigureRuns& m_runs;
    FigureOptions m_options; ///< With the numbers as they stand in their fields.
    QComboBox* m_plot = nullptr;
    QLineEdit* m_title = nullptr;
    QList<QLineEdit*> m_names;
    QCheckBox* m_everyMap = nullptr;
    QWidget* m_axisFields = nullptr;
    std::map<std::string, QCheckBox*> m_series;
    std::array<QLineEdit*, 4> m_limits{};
};

} // namespace astarscope::ui
