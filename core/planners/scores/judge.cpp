#include "core/planners/scores/judge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace astarscope {
namespace {

using Values = Judge::Values;

Values meanOf(std::span<const Values> units, std::span<const int> chosen)
{
    Values mean{};
    for (const int index : chosen)
        std::ranges::transform(mean, units[index], mean.begin(), std::plus());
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

Values withScoresOfMap(Values means)
{
    const Score::MeanOf mean = [&](const Score& score) {
        return means.at(std::ranges::find(scores::all, &score) - scores::all.begin());
    };
    for (std::size_t column = 0; column < means.size(); ++column) {
        if (const auto ofMap = scores::all.at(column)->ofMap)
            means.at(column) = ofMap(mean);
    }
    return means;
}

} // namespace

Judge::Judge(const ByMap<Task>& tasks, const ByMap<Answer>& plain)
    : m_tasks(tasks), m_plain(plain), m_ofPlain(resample(plain))
{
}

Judge::Draws Judge::draw(const ByMap<Answer>& answers) const
{
    Draws draws = resample(answers);
    for (std::size_t column = 0; column < scores::all.size(); ++column) {
        for (std::size_t index = 0; index < draws.size() && scores::all.at(column)->isShareOfPlain; ++index) {
            const double plain = m_ofPlain[index].at(column);
            draws[index].at(column) = plain > 0 ? draws[index].at(column) / plain : 1;
        }
    }
    return draws;
}

Judge::Draws Judge::resample(const ByMap<Answer>& answers) const
{
    const bool isOneMap = m_tasks.size() == 1;
    std::vector<Values> units;
    for (std::size_t map = 0; map < m_tasks.size(); ++map) {
        std::vector<Values> ofTasks(m_tasks[map].size());
        for (std::size_t index = 0; index < ofTasks.size(); ++index) {
            const Attempt attempt{m_tasks[map][index], answers[map][index], m_plain[map][index]};
            std::ranges::transform(scores::all, ofTasks[index].begin(),
                                   [&](const Score* score) { return valueOf(*score, attempt); });
        }
        if (isOneMap)
            units = std::move(ofTasks);
        else
            units.push_back(withScoresOfMap(meanOf(ofTasks, everyOneOf(ofTasks.size()))));
    }

    constexpr std::size_t count = 1000;
    Random random(0);
    std::vector<int> chosen = everyOneOf(units.size());
    Draws draws(1 + count);
    for (Values& means : draws) {
        means = isOneMap ? withScoresOfMap(meanOf(units, chosen)) : meanOf(units, chosen);
        std::ranges::generate(chosen, [&] { return random.between(0, static_cast<int>(units.size()) - 1); });
    }
    return draws;
}

Scores scoresOf(const Judge::Draws& draws, const Judge::Draws& others)
{
    Scores result;
    for (std::size_t column = 0; column < scores::all.size(); ++column) {
        std::vector<double> values(draws.size());
        for (std::size_t index = 0; index < draws.size(); ++index)
            values[index] = draws[index].at(column) - (others.empty() ? 0 : others[index].at(column));
        if (std::isnan(values.front()))
            continue;
        std::sort(values.begin() + 1, values.end());
        const std::size_t tail = (values.size() - 1) / 40;
        result.byKey[scores::all.at(column)->key] = {values.front(), values[1 + tail],
                                                     values[values.size() - 1 - tail]};
    }
    return result;
}

std::int64_t medianStepsOf(const ByMap<Answer>& answers)
{
    std::vector<std::int32_t> steps;
    for (const std::vector<Answer>& onMap : answers)
        std::ranges::transform(onMap, std::back_inserter(steps), &Answer::steps);
    std::ranges::sort(steps);
    return steps.at(steps.size() / 2);
}

double valueOf(const Score& score, const Attempt& attempt)
{
    if (score.ofAttempt)
        return score.ofAttempt(attempt);
    const auto measured = attempt.answer.measures.find(score.key);
    return measured == attempt.answer.measures.end() ? notApplicable : measured->second;
}

void measurePath(std::span<const Point> path, const Task& task, Answer& answer)
{
    for (const Score* score : scores::all) {
        if (const double value = score->ofPath ? score->ofPath(path, task) : notApplicable;
            !std::isnan(value))
            answer.measures[score->key] = value;
    }
}

} // namespace astarscope
