#pragma once

#include "core/planners/solving/planner.h"
#include "core/planners/solving/splitter.h"

namespace astarscope {

/// The mean absolute difference between a finished search's histories and the tasks' targets, and the
/// derivative of the tasks' sum by those histories.
std::pair<double, Buffer<float>> historyLoss(const SearchSite& site, std::span<const Task> tasks,
                                             const Search& search);

/// What is measured of each answer besides its steps and its length.
struct Measuring {
    /// The mean loss of a finished search, or else a loss that holds for all the tasks on a map.
    double (*lossOfSearch)(const SearchSite&, std::span<const Task>,
                           const Search&) = [](const auto& site, auto tasks, const auto& search) {
        return historyLoss(site, tasks, search).first;
    };
    double (*lossOfMap)(const Steering&, const Task& first) = nullptr;
    void (*ofPath)(std::span<const Point> path, const Task&, Answer&) = nullptr;
};

/// Runs planners on tasks, in chunks that fit. The site must outlive it.
class Solver {
public:
    Solver(const SearchSite& site, Moves moves, Splitter splitter, Measuring measuring = {});

    /// Is asked before each chunk, and told the share of the tasks that is done.
    using ShouldContinue = std::function<bool(double)>;

    /// The tasks are on one map. If it is not to go on, the later ones get no answer.
    std::vector<Answer> solve(std::span<const Task> tasks, const Planner& planner,
                              const ShouldContinue& shouldContinue);

    std::size_t chunk() const { return m_splitter.chunk(); }

private:
    std::vector<Answer> solveAtOnce(std::span<const Task> tasks, const Steering& steering,
                                    double gRatio) const;
    void measurePath(const Search& search, int index, const Task& task, Answer& answer) const;

    const SearchSite& m_site;
    Moves m_moves;
    Splitter m_splitter;
    Measuring m_measuring;
};

/// Has `write` fill a buffer through host memory, which on a CPU is the buffer's own. A phantom device skips
/// it.
void fillOnHost(Device& device, const Buffer<float>& buffer, const std::function<void(float*)>& write);

} // namespace astarscope
