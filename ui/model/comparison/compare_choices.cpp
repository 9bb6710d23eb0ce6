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

void CompareChoices::offer(const std::shared_ptr<const NamedModel>& trained)
{
    const Model& model = trained->model;
    // The bundled models are for moore moves on maps, and could not run beside any other.
    const bool suitsBundled =
        model.moves().value_or(Moves::Moore) == Moves::Moore && !model.architecture().takesPictures();
    std::erase_if(models, [&](const ModelChoice& other) {
        return other.isOffered || (!suitsBundled && other.path.starts_with(':'));
    });
    add({"Just trained", {}, trained, true});
    std::rotate(models.begin(), models.end() - 1, models.end());
}

void CompareChoices::rename(std::size_t index, const std::string& name)
{
    models.at(index).name.clear();
    std::string distinct = name;
    for (int number = 2; std::ranges::count(models, distinct, &ModelChoice::name) > 0; ++number)
        distinct = concat(name, " ", number);
    models[index].name = distinct;
}

void CompareChoices::add(ModelChoice model)
{
    const auto isSame = [&](const ModelChoice& other) {
        return other.path == model.path && other.model == model.model;
    };
    if (std::ranges::any_of(models, isSame))
        return;
    const std::string name = model.name;
    models.push_back(std::move(model));
    rename(models.size() - 1, name);
}

} // namespace astarscope::ui
