#pragma once

#include "core/base/enum_names.h"
#include "core/base/grid.h"

#include <optional>

namespace astarscope {

enum class Engine : std::uint8_t {
    Sparse, ///< Memory does not grow with the steps.
    Dense,  ///< The published formulation: one map of weights is kept for every step.
};

constexpr Names<2> enumNames(Engine)
{
    return {"sparse", "dense"};
}

enum class Moves : std::uint8_t {
    Moore,  ///< Eight neighbours at equal cost; diagonals may cut corners. Neural A* uses these.
    Octile, ///< Eight neighbours; a diagonal is sqrt(2) long and needs both cells beside it passable.
    Four,
};

constexpr Names<3> enumNames(Moves)
{
    return {"moore", "octile", "four"};
}

/// Until which step a map that has found its goal goes on adding to its gradient.
enum class Horizon : std::uint8_t {
    Off,
    Limit, ///< The step limit, so that the gradient does not depend on the batch.
    Batch, ///< The batch's longest search, as in the published code.
};

constexpr Names<3> enumNames(Horizon)
{
    return {"off", "limit", "batch"};
}

/// Where the sparse searches of a job on a GPU run. They give the same bits in either place.
enum class SearchPlace : std::uint8_t { Auto, Gpu, Cpu };

constexpr Names<3> enumNames(SearchPlace)
{
    return {"auto", "gpu", "cpu"};
}

enum class SearchStatus : std::int32_t { Running, Found, NoPath, StepLimit };

constexpr Names<4> enumNames(SearchStatus)
{
    return {"running", "found", "no_path", "step_limit"};
}

struct SearchOptions {
    Engine engine = Engine::Sparse;
    Moves moves = Moves::Moore;
    double gRatio = 0.5;                  ///< From 0 (best-first) to 1 (Dijkstra).
    std::optional<std::int32_t> maxSteps; ///< The number of cells if unset.
    Horizon horizon = Horizon::Off;
    bool saveForBackward = false;

    std::int32_t stepLimit(GridSize size) const { return maxSteps.value_or(size.cells()); }
};

} // namespace astarscope
