#pragma once

#include "core/networks/encoder.h"
#include "core/planners/solving/solver.h"
#include "core/training/training_settings.h"

#include <functional>

namespace astarscope {

/// Some tasks of one size that the encoder has been through. The arrays are on the encoder's device.
struct LossChunk {
    const SearchSite& site;
    std::span<const Task> tasks;
    const std::uint8_t* passable;
    const EncoderPass& pass;
    const TrainingSettings& settings;
    /// Finishes a search, in a way that lets the training record it. A guide's comes with its heuristics, in
    /// host memory, and any other's with none.
    std::function<void(Search&, std::span<const float> heuristics)> finish;
};

struct LossGradient {
    double loss = 0; ///< The mean over the tasks.
    /// For each of the encoder's outputs, the derivative of the tasks' sum. Averaging only later rounds each
    /// map's gradient alike in any chunk.
    std::vector<Buffer<float>> byOutputs;
    SavedSearch retained; ///< What PyTorch would keep of the search, if graphs are retained.
};

struct LossPlan {
    LossGradient (*differentiate)(const LossChunk& chunk);
    Measuring validation;
    DrawTask drawTask = drawTrainingTask;
};

/// Each LossKind has a file in this folder that defines it. Without one, the program does not link.
template <LossKind Kind>
LossPlan planOf();

LossPlan planFor(LossKind kind);

} // namespace astarscope
