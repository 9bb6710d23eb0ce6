#include "core/planners/comparison/comparison.h"

#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace astarscope {

const PlannerResult& Comparison::plain() const
{
    return *std::ranges::find(planners, PlannerKind::Plain, &PlannerResult::kind);
}

std::int64_t Comparison::problems() const
{
    std::int64_t count = 0;
    for (const std::vector<Task>& onMap : tasks)
        count += std::ssize(onMap);
    return count;
}

Attempt Comparison::attemptAt(const PlannerResult& planner, std::size_t map, std::size_t task) const
{
    return {tasks[map][task], planner.answers[map][task], plain().answers[map][task]};
}

void Comparison::rename(std::span<const std::string> names)
{
    std::set<std::string> taken;
    for (const PlannerResult& planner : planners) {
        if (planner.kind > PlannerKind::Untrained)
            taken.insert(planner.name);
    }
    for (std::size_t index = 0; index < planners.size() && planners[index].kind <= PlannerKind::Untrained;
         ++index) {
        std::string& name = planners[index].name;
        std::string wanted = index < names.size() && !names[index].empty() ? names[index] : name;
        if (planners[index].kind == PlannerKind::Untrained && planners.front().kind == PlannerKind::Model)
            wanted = planners.front().name + ", untrained";
        name = wanted;
        for (int number = 2; !taken.insert(name).second; ++number)
            name = concat(wanted, " ", number);
    }
}

void Comparison::score(const std::stop_token& stop)
{
    const Judge judge(tasks, plain().answers);
    const Judge::Draws first = judge.draw(planners.front().answers);
    for (PlannerResult& planner : planners) {
        if (stop.stop_requested())
            return;
        const Judge::Draws draws = judge.draw(planner.answers);
        planner.scores = scoresOf(draws);
        planner.fromFirst = scoresOf(draws, first);
    }
}

} // namespace astarscope
