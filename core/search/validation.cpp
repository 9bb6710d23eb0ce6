#include "core/search/validation.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/search/search_record.h"
#include "core/search/search_settings.h"
#include "core/search/shared/map_search.h"

#include <algorithm>

namespace astarscope {
namespace {

template <class Refusal = InputError>
[[noreturn]] void reject(std::size_t map, std::size_t maps, const std::string& cause)
{
    throw Refusal(maps == 1 ? cause : concat("map ", map, " of the batch: ", cause));
}

std::string describeBadCost(float cost, Point cell)
{
    const std::string value = std::isnan(cost)   ? "NaN"
                              : std::isinf(cost) ? "infinite"
                                                 : concat("negative (", cost, ")");
    return concat("the cost at ", cell, " is ", value, "; costs must be finite and at least 0");
}

std::string describeBadHeuristic(float heuristic, Point cell)
{
    return concat("the heuristic at ", cell, " is ",
                  std::isnan(heuristic) ? "NaN" : concat("negative (", heuristic, ")"),
                  "; it must be at least 0");
}

} // namespace

std::string describeBadEnd(std::string_view end, Point point, GridSize size)
{
    if (size.contains(point))
        return concat("the ", end, " ", point, " is in a wall");
    return concat("the ", end, " ", point, " is off the map, whose columns run from 0 to ", size.width - 1,
                  " and rows from 0 to ", size.height - 1);
}

void checkOptions(const SearchOptions& options)
{
    searchSettings().check(options);
}

void checkProblems(const Problems& problems)
{
    const GridSize size = checkedGridSize(problems.size.width, problems.size.height);
    const std::size_t maps = problems.endpoints.size();
    if (maps == 0 || !problems.passable)
        throw InputError("the batch has no maps");
    for (std::size_t map = 0; map < maps; ++map) {
        const Endpoints& ends = problems.endpoints[map];
        if (!size.contains(ends.start))
            reject(map, maps, describeBadEnd("start", ends.start, size));
        if (!size.contains(ends.goal))
            reject(map, maps, describeBadEnd("goal", ends.goal, size));
    }
}

void checkCosts(std::span<const float> costs, GridSize size)
{
    const auto bad =
        std::find_if_not(costs.begin(), costs.end(), [](float cost) { return isValidCost(cost); });
    if (bad != costs.end())
        throw BadCost(describeBadCost(*bad, size.pointAt(static_cast<std::int32_t>(bad - costs.begin()))));
}

void checkHeuristic(std::span<const float> heuristic, GridSize size)
{
    const auto bad = std::ranges::find_if_not(heuristic, [](float value) { return isValidHeuristic(value); });
    if (bad != heuristic.end())
        throw InputError(
            describeBadHeuristic(*bad, size.pointAt(static_cast<std::int32_t>(bad - heuristic.begin()))));
}

void checkPreparedMaps(const SearchRecord& record)
{
    const GridSize size = record.batch.rules.size;
    for (std::size_t map = 0; map < record.maps.size(); ++map) {
        const MapState& state = record.maps[map];
        if (state.walledEnd != noCell) {
            const Point end = size.pointAt(state.walledEnd);
            reject(map, record.maps.size(), describeBadEnd(end == state.start ? "start" : "goal", end, size));
        }
        const auto valueAt = [&](const float* values, std::int32_t cell) {
            return toHost(record.device, record.batch.cellsOf(values, static_cast<int>(map)) + cell, 1)
                .front();
        };
        if (const std::int32_t cell = state.badCost; cell != noCell)
            reject<BadCost>(map, record.maps.size(),
                            describeBadCost(valueAt(record.batch.cost, cell), size.pointAt(cell)));
        if (const std::int32_t cell = state.badHeuristic; cell != noCell)
            reject(map, record.maps.size(),
                   describeBadHeuristic(valueAt(record.batch.heuristic, cell), size.pointAt(cell)));
    }
}

} // namespace astarscope
