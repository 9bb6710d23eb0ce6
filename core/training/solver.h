#pragma once

#include "core/networks/encoder.h"
#include "core/training/settings.h"
#include "core/training/splitter.h"
#include "core/training/tasks.h"

namespace astarscope {

class EncodedMaps;

struct Planner {
    const Encoder* encoder = nullptr; ///< Null for unit costs and the usual heuristic.
    double gRatio = 0.5;
    LossKind loss = LossKind::History;
};

/// What a planner made of one task.
struct Answer {
    std::int32_t steps = 0;
    std::int32_t coarseNodes = 0; ///< That a guide settled.
    double length = 0;            ///< As the kind of move counts it; infinite if there is no path.
    double loss = 0;
    double networkSeconds = 0;     ///< A guide's one pass over the map, or another encoder's for this task.
    double querySeconds = 0;       ///< All the rest. Tasks that are solved together share their time equally.
    std::optional<double> cost;    ///< The true one, if the task has a least cost.
    std::optional<double> chamfer; ///< From the demonstration, on a picture.
};

/// Runs planners on tasks, in chunks that fit. The site must outlive it.
class Solver {
public:
    Solver(const SearchSite& site, Moves moves, Splitter splitter);

    /// Is asked before each chunk, and told the share of the tasks that is done.
    using GoesOn = std::function<bool(double)>;

    /// The tasks are on one map. If it is not to go on, the later ones get no answer.
    std::vector<Answer> solve(std::span<const Task> tasks, const Planner& planner, const GoesOn& goesOn);

    std::size_t chunk() const { return m_splitter.chunk(); }

private:
    std::vector<Answer> solveWithGuide(std::span<const Task> tasks, const Planner& planner,
                                       const GoesOn& goesOn);
    std::vector<Answer> solveInChunks(std::span<const Task> tasks, const Planner& planner,
                                      const GoesOn& goesOn, const EncodedMaps* encoded = nullptr);
    std::vector<Answer> solveAtOnce(std::span<const Task> tasks, const Planner& planner,
                                    const EncodedMaps* encoded) const;

    const SearchSite& m_site;
    Moves m_moves;
    Splitter m_splitter;
};

} // namespace astarscope
