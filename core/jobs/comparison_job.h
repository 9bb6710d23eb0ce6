#pragma once

#include "core/maps/split.h"
#include "core/memory/caching_allocator.h"
#include "core/planners/comparison/comparison.h"

namespace astarscope {

struct ComparedModel {
    std::string name;
    std::shared_ptr<const Model> model;
};

/// The g-ratios at which weighted A* is compared, of which 0 is best-first search. With fewer, its curve
/// would look worse than it is.
inline const std::vector<double> usualWeightedRatios{0.48, 0.45, 0.4, 0.3, 0.2, 0.1, 0};

struct ComparisonJob {
    std::shared_ptr<const std::vector<Example>> examples;
    std::vector<ComparedModel> models;
    Moves moves = Moves::Moore;   ///< Of every planner.
    std::optional<double> gRatio; ///< Of the models; unset for each one's own.
    std::vector<double> weightedRatios = usualWeightedRatios;
    std::optional<SearchPlace> searchOn;

    std::vector<const Model*> modelPointers() const;

    /// Takes the data's moves, and the examples of one split. A map that one of the models was trained on is
    /// never a test or a validation map, and one that it was validated on is no test map. Returns the
    /// warnings.
    std::vector<std::string> takeData(Dataset data, Split split, std::optional<int> limit);
};

/// Gives nothing if it is stopped. Throws OutOfMemory if a single problem does not fit.
std::optional<Comparison> runComparison(const ComparisonJob& job, Device& device, CachingAllocator& allocator,
                                        const std::stop_token& stop = {},
                                        const Evaluation::Progress& showProgress = {});

/// A model's name in a table: its file's, or its folder's if that holds a training.
std::string nameForModel(const std::string& path);

} // namespace astarscope
