#include "ui/map/shading.h"

#include "core/maps/shortest_path.h"
#include "core/planners/guide/guided_map.h"
#include "ui/common/wording.h"
#include "ui/model/jobs/inspector.h"

#include <algorithm>
#include <cmath>

namespace astarscope::ui {
namespace {

constexpr float none = std::numeric_limits<float>::quiet_NaN();

/// A few cells are far larger than the rest, and would leave those blank.
float clippedExtentOf(std::span<const float> values)
{
    constexpr std::size_t mostSamples = 200'000;
    std::vector<float> sizes;
    for (std::size_t cell = 0; cell < values.size(); cell += values.size() / mostSamples + 1) {
        if (values[cell] != 0 && !std::isnan(values[cell]))
            sizes.push_back(std::abs(values[cell]));
    }
    if (sizes.empty())
        return 0;
    const auto percentile = sizes.begin() + std::ssize(sizes) * 95 / 100;
    std::nth_element(sizes.begin(), percentile, sizes.end());
    return *percentile;
}

ColourScale scaleOver(std::span<const float> values, bool isSigned)
{
    if (isSigned)
        return ColourScale::around(clippedExtentOf(values));
    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    return {*lowest, *highest};
}

} // namespace

HeuristicFields::HeuristicFields(const SearchReplay& search, const std::stop_token& stop)
    : values(search.start().map.cells.size(), none), errors(values), scale{0, 0}
{
    const SearchStart& start = search.start();
    const auto [goal, moves] = std::pair(start.endpoints.goal, start.options.moves);
    const DistanceField truth =
        start.guideWeight ? DistanceField(start.map, goal, moves, guideDiagonal(moves), std::nullopt, stop)
                          : DistanceField(start.map, goal, moves, std::nullopt, stop);
    for (std::int32_t cell = 0; cell < start.map.size.cells() && !stop.stop_requested(); ++cell) {
        const double h = heuristicAt(start, start.map.size.pointAt(cell));
        if (h >= noEstimate || !isPassable(start.map.cells[cell]))
            continue;
        values[cell] = static_cast<float>(h);
        scale.highest = std::max(scale.highest, values[cell]);
        if (std::isfinite(truth.distances()[cell]))
            errors[cell] = static_cast<float>(h / start.guideWeight.value_or(1) - truth.distances()[cell]);
    }
    errorScale =
        ColourScale::around(std::max(1.0F, clippedExtentOf(errors))); // Or rounding would look large.
}

std::optional<Shading> SearchShader::shade(Field field, std::int32_t step)
{
    step = std::min(step, m_search.steps());
    const std::span openedAt = m_search.openedAt();
    const std::span selectedAt = m_search.selectedAt();
    const std::span<const float> cost = m_search.start().cost;
    const std::span gradient = m_search.gradient();
    const auto ofOpened = [&](float (SearchValues::*value)(std::int32_t, std::int32_t) const) {
        return [=, &known = values()](std::int32_t cell) {
            return openedAt[cell] <= step ? (known.*value)(cell, step) : none;
        };
    };

    if (lacksHeuristicFor(field))
        m_heuristic = std::make_shared<const HeuristicFields>(m_search);
    switch (field) {
    case Field::None:
        break;
    case Field::Heuristic:
        return Shading{titleOf(field), m_heuristic->scale,
                       [fields = m_heuristic](std::int32_t cell) { return fields->values[cell]; }};
    case Field::Error:
        return Shading{titleOf(field), m_heuristic->errorScale,
                       [fields = m_heuristic](std::int32_t cell) { return fields->errors[cell]; }};
    case Field::Order:
        return Shading{titleOf(field), {1, static_cast<float>(m_search.steps())}, [=](std::int32_t cell) {
                           return selectedAt[cell] <= step ? static_cast<float>(selectedAt[cell]) : none;
                       }};
    case Field::G:
        return Shading{"g", {0, values().highestG()}, ofOpened(&SearchValues::g)};
    case Field::F:
        return Shading{"f",
                       {std::min(values().lowestF(), values().highestF()), values().highestF()},
                       ofOpened(&SearchValues::f)};
    case Field::Cost:
        if (cost.empty())
            return Shading{"every cost is 1; choose learned costs, or paint some"};
        if (!m_costScale)
            m_costScale = scaleOver(cost, false);
        return Shading{titleOf(field), *m_costScale, [=](std::int32_t cell) { return cost[cell]; }};
    case Field::Softmax:
        return shadeSoftmax(step);
    case Field::Gradient:
        if (gradient.empty())
            return Shading{"no gradient until a backward pass has ended"};
        if (!m_gradientScale)
            m_gradientScale = scaleOver(gradient, true);
        return Shading{titleOf(field), *m_gradientScale, [=](std::int32_t cell) { return gradient[cell]; }};
    }
    return std::nullopt;
}

const SearchValues& SearchShader::values()
{
    if (!m_values)
        m_values.emplace(m_search);
    m_values->catchUp();
    return *m_values;
}

Shading SearchShader::shadeSoftmax(std::int32_t step)
{
    std::vector<CellChance> chances = values().softmaxOf(step);
    if (chances.empty())
        return {"no softmax before step 1"};
    float highest = 0;
    for (const CellChance& open : chances)
        highest = std::max(highest, open.chance);
    const auto valueAt = [&search = m_search, step, chances = std::move(chances)](std::int32_t cell) {
        if (search.openedAt()[cell] >= step || search.selectedAt()[cell] < step)
            return none;
        return std::partition_point(chances.begin(), chances.end(),
                                    [&](const CellChance& open) { return open.cell < cell; })
            ->chance;
    };
    return {titleOf(Field::Softmax), {0, highest}, valueAt, true};
}

std::optional<Shading> shadeFinding(const Inspector& inspector, GridSize mapSize)
{
    const auto& finding = inspector.finding();
    if (!finding || inspector.problem().map->size != mapSize)
        return std::nullopt;
    const std::shared_ptr<const Plane> plane(finding, &finding->plane);
    int halvings = 0;
    while (GridSize{((mapSize.width - 1) >> halvings) + 1, ((mapSize.height - 1) >> halvings) + 1}.cells() >
           plane->size.cells())
        ++halvings;
    return Shading{textOf(finding->title), scaleOver(plane->values, finding->isSigned),
                   [plane, mapSize, halvings](std::int32_t cell) {
                       const Point point = mapSize.pointAt(cell);
                       return plane->values[plane->size.indexOf({point.x >> halvings, point.y >> halvings})];
                   }};
}

QString titleOf(Field field)
{
    constexpr std::array<const char*, enumCount<Field>> titles{
        "No field",         "Expansion order", "Cost so far, g",
        "Priority, f",      "Guidance cost",   "This step's softmax",
        "Gradient by cost", "Heuristic, h",    "Heuristic's error"};
    return titles.at(static_cast<std::size_t>(field));
}

} // namespace astarscope::ui
