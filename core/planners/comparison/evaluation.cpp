#include "core/planners/comparison/evaluation.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <cmath>

namespace astarscope {
namespace {

/// Scores of different kinds have no mean.
void checkScorable(const Example& example, const Example& first)
{
    const auto kindOf = [](const OccupancyMap& map) -> std::string_view {
        if (!map.picture)
            return "a map";
        return map.costs.empty() ? "a picture without true costs" : "a picture with true costs";
    };
    const OccupancyMap& map = example.grid();
    if (!map.picture && !map.costs.empty())
        throw InputError(concat("the cells of ", example.name,
                                " have costs of their own, but planners on maps are scored by length alone"));
    if (kindOf(map) != kindOf(first.grid()))
        throw InputError(concat(first.name, " is ", kindOf(first.grid()), " and ", example.name, " is ",
                                kindOf(map), ", so they cannot be scored together"));
}

} // namespace

Evaluation::Evaluation(const SearchSite& site, std::span<const Example> examples,
                       const EvaluationOptions& options, const std::stop_token& stop)
    : m_moves(options.moves),
      m_solver(site, m_moves, Splitter(options.startsPerMap, options.onSplit),
               {options.measuring.lossOfSearch, options.measuring.lossOfMap, measurePath})
{
    Random random(0);
    std::map<const OccupancyMap*, std::size_t> numbers;
    for (const Example& example : examples) {
        if (stop.stop_requested())
            return;
        checkScorable(example, examples.front());
        const auto [entry, isNew] = numbers.try_emplace(&example.grid(), m_tasks.size());
        std::vector<Task>& tasks =
            isNew || !options.groupsByMap ? m_tasks.emplace_back() : m_tasks[entry->second];
        std::ranges::move(drawEvaluationTasks(example, m_moves, options.startsPerMap, random),
                          std::back_inserter(tasks));
        if (const Task& last = tasks.back(); std::isinf(last.shortestLength))
            throw InputError(concat(example.name, " has no path from ", last.ends.start, " to ",
                                    last.ends.goal, " with ", nameOf(m_moves), " moves"));
    }
}

SearchSample Evaluation::sample() const
{
    const std::span tasks(m_tasks.at(0));
    return sampleOf(tasks.first(std::min(tasks.size(), m_solver.chunk())), {.moves = m_moves});
}

std::optional<ByMap<Answer>> Evaluation::solve(const Planner& planner, const std::stop_token& stop,
                                               const Progress& showProgress)
{
    ByMap<Answer> answers;
    for (const std::vector<Task>& tasks : m_tasks) {
        const auto shouldContinue = [&](double share) {
            if (showProgress)
                showProgress((static_cast<double>(answers.size()) + share) /
                             static_cast<double>(m_tasks.size()));
            return !stop.stop_requested();
        };
        std::vector<Answer> onMap = m_solver.solve(tasks, planner, shouldContinue);
        if (onMap.size() < tasks.size())
            return std::nullopt;
        answers.push_back(std::move(onMap));
    }
    return answers;
}

std::optional<Scores> Evaluation::score(const Planner& planner, const std::stop_token& stop)
{
    if (!m_plain)
        m_plain = solve({}, stop);
    const std::optional<ByMap<Answer>> answers = solve(planner, stop);
    if (!answers || !m_plain)
        return std::nullopt;
    return scoresOf(Judge(m_tasks, *m_plain).draw(*answers));
}

} // namespace astarscope
