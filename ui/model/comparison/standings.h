#pragma once

#include "core/planners/comparison/comparison.h"
#include "core/records/text_table.h"
#include "ui/common/headline.h"
#include "ui/model/runs/named_run.h"

// What the window makes of a comparison. A planner is known by its place in it.

namespace astarscope::ui {

/// Its place in the theme's series, which no other planner has.
int colourOfPlanner(const Comparison& comparison, int planner);

/// Their names and colours, without runs.
NamedRuns modelsOf(const Comparison& comparison);
/// `names` are the models'. An empty one changes nothing.
Comparison renamed(Comparison comparison, const QStringList& names);

/// How much worse than the best the paths are: longer or dearer in percent, or else the chamfer distance.
Estimate excessOf(const Scores& scores);
QString titleOfExcess(const Comparison& comparison);

/// Plain A* and all of weighted A*, from the highest g-ratio down.
std::vector<const PlannerResult*> baselinesOf(const Comparison& comparison);

/// Says where a model stands to that curve, with its coarse nodes counted as steps.
Headline headlineOfPlanner(const Comparison& comparison, int planner);

struct TableChoices {
    bool hasEveryWeight = false; ///< Otherwise it has one weighted A*, and best-first search.
    bool showsDifferences = false;
};

struct PlannerTable {
    TextTable cells;
    std::vector<int> planners; ///< Of the rows under the header.
};

PlannerTable tableOfPlanners(const Comparison& comparison, TableChoices choices);

struct ProblemPlace {
    std::size_t map = 0;
    std::size_t task = 0;

    friend bool operator==(const ProblemPlace&, const ProblemPlace&) = default;
};

enum class WorstBy : std::uint8_t { Steps, Path };

/// As excessOf() measures it.
double excessAt(const Comparison& comparison, int planner, ProblemPlace place);
/// The worst first, and only a few of each map.
std::vector<ProblemPlace> worstProblems(const Comparison& comparison, int planner, WorstBy worstBy,
                                        std::size_t most);

} // namespace astarscope::ui
