#include "ui/model/comparison/standings.h"

#include "core/planners/comparison/comparison_report.h"
#include "ui/common/wording.h"

#include <algorithm>
#include <cmath>

namespace astarscope::ui {
namespace {

/// The least excess that the curve has within a share of A*'s steps, if it gets by with so few.
std::optional<double> bestOfCurve(const std::vector<const PlannerResult*>& curve, double share)
{
    std::optional<double> best;
    for (std::size_t index = 0; index < curve.size(); ++index) {
        const Scores& own = curve[index]->scores;
        if (own[scores::stepsRatio].mean > share)
            continue;
        double excess = excessOf(own).mean;
        for (const std::size_t neighbour : {index - 1, index + 1}) {
            if (neighbour >= curve.size() || curve[neighbour]->scores[scores::stepsRatio].mean <= share)
                continue;
            const Scores& other = curve[neighbour]->scores;
            const double along = (share - own[scores::stepsRatio].mean) /
                                 (other[scores::stepsRatio].mean - own[scores::stepsRatio].mean);
            excess = std::min(excess, std::lerp(excessOf(own).mean, excessOf(other).mean, along));
        }
        best = std::min(excess, best.value_or(excess));
    }
    return best;
}

/// It is ahead or behind only if all that its intervals allow is.
Headline standingOf(const Comparison& comparison, const Scores& scores)
{
    const std::vector<const PlannerResult*> curve = baselinesOf(comparison);
    const Scores& quickest = std::ranges::min(curve, {}, [](const PlannerResult* each) {
                                 return each->scores[scores::stepsRatio].mean;
                             })->scores;
    const Estimate excess = excessOf(scores);
    const QString rival = scores.has(scores::chamfer) || curve.size() == 1 ? "A*" : "weighted A*";
    const std::optional<double> atMost = bestOfCurve(curve, scores[scores::workRatio].high);
    if (atMost ? excess.high < *atMost : excess.high <= excessOf(quickest).mean)
        return {Tone::Success, "Ahead of " + rival};
    if (const std::optional<double> atLeast = bestOfCurve(curve, scores[scores::workRatio].low);
        atLeast && (excess.low > *atLeast || (excess.low == *atLeast && scores[scores::workRatio].low > 1)))
        return {Tone::Warning, "Behind " + rival};
    return {Tone::Neutral, "No clear lead"};
}

} // namespace

int colourOfPlanner(const Comparison& comparison, int planner)
{
    // The series repeats after six. Its fifth colour is weighted A*'s, and its grey is plain A*'s.
    constexpr int series = 6;
    constexpr int ofModels = 4;
    const PlannerKind kind = comparison.planners.at(planner).kind;
    if (kind == PlannerKind::Model)
        return planner % ofModels + series * (planner / ofModels);
    return (kind >= PlannerKind::Weighted ? 4 : 5) + series * planner;
}

NamedRuns modelsOf(const Comparison& comparison)
{
    NamedRuns models;
    for (int index = 0; comparison.planners[index].kind == PlannerKind::Model; ++index)
        models.push_back(
            {nullptr, textOf(comparison.planners[index].name), colourOfPlanner(comparison, index)});
    return models;
}

Comparison renamed(Comparison comparison, const QStringList& names)
{
    std::vector<std::string> texts(names.size());
    std::ranges::transform(names, texts.begin(), &QString::toStdString);
    comparison.rename(texts);
    return comparison;
}

Estimate excessOf(const Scores& scores)
{
    if (!scores.has(scores::opt))
        return scores[scores::chamfer];
    const Estimate ratio = scores[scores.has(scores::costRatio) ? scores::costRatio : scores::lengthRatio];
    // Sums of equal lengths differ in their last bits.
    const auto percent = [](double value) { return std::round(1e8 * (value - 1)) / 1e6 + 0.0; };
    return {percent(ratio.mean), percent(ratio.low), percent(ratio.high)};
}

QString titleOfExcess(const Comparison& comparison)
{
    const Scores& scores = comparison.plain().scores;
    return !scores.has(scores::opt) ? "Chamfer" : scores.has(scores::costRatio) ? "Dearer" : "Longer";
}

std::vector<const PlannerResult*> baselinesOf(const Comparison& comparison)
{
    std::vector<const PlannerResult*> curve;
    for (const PlannerResult& planner : comparison.planners) {
        if (planner.kind >= PlannerKind::Plain)
            curve.push_back(&planner);
    }
    std::ranges::stable_sort(curve, std::greater(), &PlannerResult::gRatio);
    return curve;
}

Headline headlineOfPlanner(const Comparison& comparison, int planner)
{
    const PlannerResult& own = comparison.planners.at(planner);
    const Scores& scores = own.scores;
    if (own.kind == PlannerKind::Plain)
        return {Tone::Success,
                "Done",
                {{textOf(groupDigits(comparison.problems())),
                  comparison.problems() == 1 ? "problem" : "problems"},
                 {textOf(groupDigits(medianStepsOf(own.answers))), "steps, the median"}},
                "Add a model to compare it with plain and weighted A*."};

    const auto percent = [](double value, int decimals) {
        return textOf(withDecimals(value, decimals), "%");
    };
    Headline headline = standingOf(comparison, scores);
    headline.sentence =
        "A model is ahead if its 95% intervals lie wholly under the curve of plain and weighted "
        "A*, and behind if they lie wholly above. A guide's coarse nodes count as steps.";
    const double excess = excessOf(scores).mean;
    headline.figures = {{percent(100 * scores[scores::stepsRatio].mean, 1), "of A*'s steps"},
                        {scores.has(scores::opt) ? percent(excess, 2) : textOf(withDecimals(excess, 2)),
                         titleOfExcess(comparison).toLower()}};
    if (scores.has(scores::chamfer))
        std::swap(headline.figures.front(), headline.figures.back());
    else
        headline.figures.push_back({textOf(withDecimals(scores[scores::hmean].mean, 1)), "Hmean"});
    if (scores[scores::coarseNodes].mean > 0)
        headline.figures.push_back({percent(100 * scores[scores::workRatio].mean, 1), "with coarse nodes"});
    return headline;
}

PlannerTable tableOfPlanners(const Comparison& comparison, TableChoices choices)
{
    const auto& planners = comparison.planners;
    const auto usual = std::ranges::min_element(planners, {}, [](const PlannerResult& each) {
        return each.kind == PlannerKind::Weighted ? std::abs(each.gRatio - 0.2) : 1;
    });
    const TextTable all = choices.showsDifferences ? differencesOf(comparison) : tableOf(comparison);
    PlannerTable table{{all.front()}};
    for (std::size_t row = 1; row < all.size(); ++row) {
        const std::size_t planner = row + planners.size() - all.size();
        if (!choices.hasEveryWeight && planners[planner].kind == PlannerKind::Weighted &&
            &planners[planner] != &*usual)
            continue;
        table.cells.push_back(all[row]);
        table.planners.push_back(static_cast<int>(planner));
    }
    return table;
}

double excessAt(const Comparison& comparison, int planner, ProblemPlace place)
{
    const Attempt attempt = comparison.attemptAt(comparison.planners[planner], place.map, place.task);
    const double opt = valueOf(scores::opt, attempt);
    if (std::isnan(opt))
        return valueOf(scores::chamfer, attempt);
    return opt > 0
               ? 0
               : 100 * (valueOf(attempt.answer.cost ? scores::costRatio : scores::lengthRatio, attempt) - 1);
}

std::vector<ProblemPlace> worstProblems(const Comparison& comparison, int planner, WorstBy worstBy,
                                        std::size_t most)
{
    std::vector<ProblemPlace> places;
    for (std::size_t map = 0; map < comparison.tasks.size(); ++map) {
        for (std::size_t task = 0; task < comparison.tasks[map].size(); ++task)
            places.push_back({map, task});
    }
    const auto rankOf = [&](ProblemPlace place) {
        const double steps = comparison.planners[planner].answers[place.map][place.task].steps;
        return std::tuple(worstBy == WorstBy::Path ? -excessAt(comparison, planner, place) : 0, -steps,
                          place.map, place.task);
    };
    std::ranges::sort(places, {}, rankOf);
    // One bad map must not fill the list.
    const std::size_t mostOfAMap = std::max<std::size_t>(3, most / 4 / comparison.tasks.size());
    std::vector<std::size_t> taken(comparison.tasks.size());
    std::vector<ProblemPlace> worst;
    for (const ProblemPlace place : places) {
        if (worst.size() < most && ++taken[place.map] <= mostOfAMap)
            worst.push_back(place);
    }
    return worst;
}

} // namespace astarscope::ui
