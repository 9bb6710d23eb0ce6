#include "core/planners/search_rules.h"

#include "core/base/errors.h"
#include "core/search/search_settings.h"

namespace astarscope {

Moves movesFor(std::optional<Moves> chosen, Models models, bool hasSolidCorners)
{
    if (chosen)
        return *chosen;
    const auto allowed = [&](Moves moves) {
        return hasSolidCorners && moves == Moves::Moore ? Moves::Octile : moves;
    };
    std::optional<Moves> shared;
    for (const Model* model : models) {
        const std::optional<Moves> own = model->moves();
        if (own && shared && allowed(*own) != allowed(*shared))
            throw InputError(concat("one model was trained for ", nameOf(*shared), " moves and another for ",
                                    nameOf(*own), "; choose those of the comparison with ",
                                    optionName("moves")));
        shared = own ? own : shared;
    }
    return allowed(shared.value_or(Moves::Moore));
}

std::optional<Moves> chosenMoves(const SettingValues& chosen)
{
    return chosen.contains("moves") ? std::optional(searchSettings().with(chosen).moves) : std::nullopt;
}

SearchOptions searchOptionsFor(const SettingValues& chosen, const OccupancyMap& map, const Model* model)
{
    SearchOptions usual{.moves = movesFor(std::nullopt, {&model, model ? 1U : 0U}, map.hasSolidCorners)};
    if (model)
        usual.gRatio = model->gRatio();
    return searchSettings().with(chosen, usual);
}

std::optional<std::string> warningOnMoves(const Model& model, Moves moves)
{
    const std::optional<Moves> trained = model.moves();
    if (!trained || trained == moves)
        return std::nullopt;
    return concat("this model was trained for ", nameOf(*trained), " moves; with ", nameOf(moves),
                  " moves it still finds every path, but may take more steps and longer ways");
}

} // namespace astarscope
