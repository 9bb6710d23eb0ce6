#pragma once

#include "ui/model/comparison/standings.h"

#include <QWidget>

class QTreeWidget;

namespace astarscope::ui {

class CompareControl;
class ElidingLabel;

/// The planners' scores with their intervals, or the differences from the first. Choosing a row turns to that
/// planner's worst problems.
class PlannerTableView : public QWidget {
    Q_OBJECT

public:
    explicit PlannerTableView(CompareControl& control);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeHeading();
    void refresh();
    void spreadColumns();
    void markPlanner();

    CompareControl& m_control;
    TableChoices m_choices;
    PlannerTable m_table;
    ElidingLabel* m_description;
    QTreeWidget* m_view;
};

} // namespace astarscope::ui
