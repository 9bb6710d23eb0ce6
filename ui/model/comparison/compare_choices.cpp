#include "ui/model/comparison/compare_choices.h"

#include "core/base/text.h"
#include "core/formats/datasets/scenario_data.h"
#include "ui/model/inputs/bundled.h"

#include <algorithm>

namespace astarscope::ui {

std::vector<ModelChoice> bundledChoices()
{
    return {{"Guide", guideResource}, {"Neural A*", unetResource}};
}

bool CompareChoices::hasSplits() const
{
    return !data.empty() && !isScenario(data);
}

Moves CompareChoices::movesInForce() const
{
    return moves.value_or(isScenario(data) ? Moves::Octile : Moves::Moore);
}

void CompareChoices::add(ModelChoice model)
{
    const auto isSame = [&](const ModelChoice& other) {
        return other.path == model.path && other.model == model.model;
    };
    if (std::ranges::any_of(models, isSame))
        return;
    const std::string name = model.name;
    for (int number = 2; std::ranges::count(models, model.name, &ModelChoice::name) > 0; ++number)
        model.name = concat(name, " ", number);
    models.push_back(std::move(model));
}

} // namespace astarscope::ui
