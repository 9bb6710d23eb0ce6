#pragma once

#include "ui/model/comparison/standings.h"

#include <QWidget>

class QComboBox;
class QTreeWidget;

namespace astarscope::ui {

class CompareControl;

/// The problems on which one planner did worst. Choosing one shows its maps.
class WorstProblems : public QWidget {
    Q_OBJECT

public:
    explicit WorstProblems(CompareControl& control);

private:
    void listPlanners();
    void listProblems();

    CompareControl& m_control;
    std::vector<ProblemPlace> m_places;
    QComboBox* m_planner;
    QComboBox* m_failing;
    QTreeWidget* m_list;
};

} // namespace astarscope::ui
