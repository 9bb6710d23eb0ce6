#include "core/search/search_settings.h"

namespace astarscope {

const SettingTable<SearchOptions>& searchSettings()
{
    static const auto all = [] {
        SettingTable<SearchOptions> table;
        table.add(
            {"engine", "Engine", "Dense keeps a map for every step; sparse gives the same result without"},
            &SearchOptions::engine);
        table.add({.key = "moves",
                   .label = "Moves",
                   .help = "Moore has eight at equal cost, octile longer diagonals that cut no corners, and "
                           "four no diagonals",
                   .automatic = "the model's; octile on ROS and MovingAI maps; otherwise moore",
                   .decidesWeights = true},
                  &SearchOptions::moves);
        table.add({.key = "g-ratio",
                   .label = "g-ratio",
                   .help = "The weight of the cost so far: 0 is best-first, 0.5 is A*, and 1 is Dijkstra",
                   .automatic = "the model's, or 0.5",
                   .bounds = {0, 1},
                   .decidesWeights = true},
                  &SearchOptions::gRatio);
        table.add({.key = "horizon",
                   .label = "Horizon",
                   .help = "Until which step a search that has found its goal goes on adding gradient",
                   .decidesWeights = true},
                  &SearchOptions::horizon);
        table.add({.key = "max-steps",
                   .label = "Step limit",
                   .help = "A search stops after this many steps",
                   .automatic = "the number of cells",
                   .bounds = {1},
                   .decidesWeights = true},
                  &SearchOptions::maxSteps);
        return table;
    }();
    return all;
}

} // namespace astarscope
