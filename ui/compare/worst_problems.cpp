#include "ui/compare/compare_panels.h"

#include "ui/common/wording.h"
#include "ui/model/comparison/compare_control.h"
#include "ui/model/comparison/standings.h"
#include "ui/widgets/forms.h"

#include <QComboBox>
#include <QHeaderView>
#include <QRegularExpression>
#include <QTreeWidget>

namespace astarscope::ui {
namespace {

class WorstProblems final : public QWidget {
public:
    explicit WorstProblems(CompareControl& control) : m_control(control)
    {
        describeField(m_planner, "Worst for", "The planner whose problems are listed.");
        m_planner->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        describeField(m_worstBy, "Worst by", "The most steps first, or the worst paths.");
        m_worstBy->addItems({"by steps", "by path"});
        m_list->setObjectName("worst");
        m_list->setAccessibleName("Worst problems");
        m_list->setColumnCount(3);
        m_list->setRootIsDecorated(false);
        m_list->setUniformRowHeights(true);
        m_list->setAllColumnsShowFocus(true);
        m_list->setTextElideMode(Qt::ElideMiddle);
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);

        makeColumn(this, {.margins = {10, 4, 8, 4}},
                   {makeRow(nullptr, {}, {{m_planner, 1}, m_worstBy}), m_list});

        connect(m_planner, &QComboBox::activated, &control, &CompareControl::setPlanner);
        connect(m_worstBy, &QComboBox::activated, this, &WorstProblems::listProblems);
        connect(&control, &CompareControl::plannerChanged, this, &WorstProblems::listProblems);
        connect(&control, &CompareControl::renamed, this, &WorstProblems::listPlanners);
        connect(&control, &CompareControl::resultChanged, this, [this] {
            listPlanners();
            listProblems();
        });
        const auto choose = [this] {
            if (m_list->currentItem())
                m_control.showProblem(m_places.at(m_list->indexOfTopLevelItem(m_list->currentItem())));
        };
        connect(m_list, &QTreeWidget::itemSelectionChanged, this, choose);
        const auto tryAgain = [=, this] { // The data for a file of rows may have been chosen since.
            if (m_control.isFromRows())
                choose();
        };
        connect(m_list, &QTreeWidget::itemClicked, this, tryAgain);
        connect(m_list, &QTreeWidget::itemActivated, this, tryAgain);
    }

private:
    void listPlanners()
    {
        m_planner->clear();
        for (const PlannerResult& planner : m_control.result()->planners)
            m_planner->addItem(textOf(planner.name));
        m_planner->setCurrentIndex(m_control.planner());
    }

    void listProblems()
    {
        constexpr std::size_t mostProblems = 100;
        const Comparison& comparison = *m_control.result();
        const int planner = m_control.planner();
        m_planner->setCurrentIndex(planner);
        m_list->setCurrentItem(nullptr);
        m_list->clear();
        m_places =
            worstProblems(comparison, planner, static_cast<WorstBy>(m_worstBy->currentIndex()), mostProblems);
        m_list->setHeaderLabels({"Problem", "Steps", titleOfExcess(comparison)});
        const auto alignFigures = [](QTreeWidgetItem* item) {
            for (const int column : {1, 2})
                item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        };
        alignFigures(m_list->headerItem());
        std::vector<std::size_t> firstOfMap{0};
        for (const std::vector<Task>& tasks : comparison.tasks)
            firstOfMap.push_back(firstOfMap.back() + tasks.size());
        for (const ProblemPlace place : m_places) {
            const Task& task = comparison.tasks[place.map][place.task];
            auto* const item = new QTreeWidgetItem(
                m_list,
                {textOf(task.example->name).remove(QRegularExpression(R"(\.\w{3,4}$)")) +
                     textOf(" #", firstOfMap[place.map] + place.task), // Its number in the rows.

                 textOf(groupDigits(comparison.planners[planner].answers[place.map][place.task].steps)),
                 textOf(withDecimals(excessAt(comparison, planner, place), 1),
                        comparison.plain().scores.has(scores::opt) ? "%" : "")});
            alignFigures(item);
            const QString tip = toolTipOf(
                textOf(task.example->name, ", from ", task.ends.start, " to ", task.ends.goal, ". A* takes ",
                       counted(comparison.plain().answers[place.map][place.task].steps, "step"), "."));
            for (int column = 0; column < m_list->columnCount(); ++column)
                item->setToolTip(column, tip);
        }
        // Their maps may not be at hand, which is no error until one is asked for.
        if (!m_control.isFromRows())
            m_list->setCurrentItem(m_list->topLevelItem(0));
    }

    CompareControl& m_control;
    std::vector<ProblemPlace> m_places;
    QComboBox* m_planner = new QComboBox;
    QComboBox* m_worstBy = new QComboBox;
    QTreeWidget* m_list = new QTreeWidget;
};

} // namespace

QWidget* makeWorstProblems(CompareControl& control)
{
    return new WorstProblems(control);
}

} // namespace astarscope::ui
