#include "core/training/scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace astarscope {
namespace {

enum Column : std::uint8_t {
    Opt,
    Exp,
    Hmean,
    LengthRatio,
    Loss,
    Length,
    Steps,
    CoarseNodes,
    NetworkSeconds,
    QuerySeconds,
    PlainSteps,
    PlainSeconds,
    CostRatio,
    Chamfer,
    Columns
};

/// The figures of a task, or their means over tasks or maps.
using Row = std::array<double, Columns>;
using Statistic = double (*)(const Row&);

Row meanOf(std::span<const Row> rows, std::span<const int> chosen)
{
    Row mean{};
    for (const int index : chosen)
        std::ranges::transform(mean, rows[index], mean.begin(), std::plus());
    for (double& value : mean)
        value /= static_cast<double>(chosen.size()); // Only now, so that all of them make exactly 100.
    return mean;
}

std::vector<int> everyOneOf(std::size_t count)
{
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

Row withHmean(Row row)
{
    row[Hmean] = row[Opt] * row[Exp] > 0 ? 2 * row[Opt] * row[Exp] / (row[Opt] + row[Exp]) : 0;
    return row;
}

Row rowOf(const Task& task, const Answer& answer, const Answer& plain)
{
    Row row{};
    row[Opt] = isShortest(answer, task) ? 100 : 0;
    row[Exp] = 100 * std::max(0.0, 1 - 1.0 * answer.steps / plain.steps);
    row[LengthRatio] = lengthRatioOf(answer, task);
    row[Loss] = answer.loss;
    row[Length] = answer.length;
    row[Steps] = answer.steps;
    row[CoarseNodes] = answer.coarseNodes;
    row[NetworkSeconds] = answer.networkSeconds;
    row[QuerySeconds] = answer.querySeconds;
    row[PlainSteps] = plain.steps;
    row[PlainSeconds] = plain.querySeconds;
    if (answer.cost)
        row[CostRatio] = task.leastCost > 0 ? *answer.cost / *task.leastCost : 1;
    row[Chamfer] = answer.chamfer.value_or(0);
    return row;
}

/// The means over all the maps, and then over each of many draws from them.
std::vector<Row> resample(const ByMap<Task>& tasks, const ByMap<Answer>& answers, const ByMap<Answer>& plain)
{
    const bool isOneMap = tasks.size() == 1;
    std::vector<Row> units;
    for (std::size_t map = 0; map < tasks.size(); ++map) {
        std::vector<Row> rows(tasks[map].size());
        for (std::size_t index = 0; index < rows.size(); ++index)
            rows[index] = rowOf(tasks[map][index], answers[map][index], plain[map][index]);
        if (isOneMap)
            units = std::move(rows);
        else
            units.push_back(withHmean(meanOf(rows, everyOneOf(rows.size()))));
    }

    constexpr std::size_t draws = 1000;
    Random random(0);
    std::vector<int> chosen = everyOneOf(units.size());
    std::vector<Row> means(1 + draws);
    for (Row& mean : means) {
        mean = isOneMap ? withHmean(meanOf(units, chosen)) : meanOf(units, chosen);
        std::ranges::generate(chosen, [&] { return random.between(0, static_cast<int>(units.size()) - 1); });
    }
    return means;
}

/// Of a statistic, less the same of `others` if there are any.
Estimate estimate(Statistic statistic, const std::vector<Row>& means, std::span<const Row> others = {})
{
    std::vector<double> values(means.size());
    for (std::size_t draw = 0; draw < means.size(); ++draw)
        values[draw] = statistic(means[draw]) - (others.empty() ? 0 : statistic(others[draw]));
    const std::span draws = std::span(values).subspan(1);
    std::ranges::sort(draws);
    return {values.front(), draws[draws.size() / 40], draws[draws.size() - 1 - draws.size() / 40]};
}

template <Column Which>
double column(const Row& row)
{
    return row[Which];
}

/// Of a figure that answers have either all or none.
template <Column Which>
std::optional<Estimate> estimateIf(const std::optional<double>& first, const std::vector<Row>& means,
                                   std::span<const Row> others = {})
{
    return first ? std::optional(estimate(column<Which>, means, others)) : std::nullopt;
}

double stepsRatio(const Row& row)
{
    return row[Steps] / row[PlainSteps];
}

} // namespace

Scores Judge::score(const ByMap<Answer>& answers) const
{
    std::vector<std::int32_t> steps;
    for (const std::vector<Answer>& onMap : answers)
        std::ranges::transform(onMap, std::back_inserter(steps), &Answer::steps);
    std::ranges::sort(steps);

    const std::vector<Row> means = resample(m_tasks, answers, m_plain);
    const Row& mean = means.front();
    return {
        .opt = estimate(column<Opt>, means),
        .exp = estimate(column<Exp>, means),
        .hmean = estimate(column<Hmean>, means),
        .lengthRatio = estimate(column<LengthRatio>, means),
        .stepsRatio = estimate(stepsRatio, means),
        .workRatio =
            estimate([](const Row& row) { return (row[Steps] + row[CoarseNodes]) / row[PlainSteps]; }, means),
        .timeRatio = estimate([](const Row& row) { return row[QuerySeconds] / row[PlainSeconds]; }, means),
        .loss = mean[Loss],
        .steps = mean[Steps],
        .coarseNodes = mean[CoarseNodes],
        .length = mean[Length],
        .networkSeconds = mean[NetworkSeconds],
        .querySeconds = mean[QuerySeconds],
        .medianSteps = steps.at(steps.size() / 2),
        .costRatio = estimateIf<CostRatio>(answers[0][0].cost, means),
        .chamfer = estimateIf<Chamfer>(answers[0][0].chamfer, means)};
}

Differences Judge::compare(const ByMap<Answer>& answers, const ByMap<Answer>& others) const
{
    const std::vector<Row> means = resample(m_tasks, answers, m_plain);
    const std::vector<Row> otherMeans = resample(m_tasks, others, m_plain);
    return {estimate(column<Hmean>, means, otherMeans), estimate(column<LengthRatio>, means, otherMeans),
            estimate(stepsRatio, means, otherMeans),
            estimateIf<CostRatio>(answers[0][0].cost, means, otherMeans),
            estimateIf<Chamfer>(answers[0][0].chamfer, means, otherMeans)};
}

bool isShortest(const Answer& answer, const Task& task)
{
    if (answer.cost) // Costs are floats, so equal sums of them differ a little.
        return *answer.cost <= task.leastCost.value() * (1 + 1e-6);
    return answer.length <= task.shortestLength + 1e-6;
}

double lengthRatioOf(const Answer& answer, const Task& task)
{
    return task.shortestLength > 0 ? answer.length / task.shortestLength : 1;
}

} // namespace astarscope
