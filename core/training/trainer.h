#pragma once

#include "core/networks/optimiser.h"
#include "core/search/backward_pass.h"
#include "core/training/settings.h"
#include "core/training/splitter.h"
#include "core/training/tasks.h"

namespace astarscope {

/// Steps an encoder through batches of tasks.
class Trainer {
public:
    Trainer(Device& device, Allocator& allocator, Model model, const TrainingSettings& settings,
            Splitter splitter);

    /// Gathers the batch's gradient in the optimiser, and returns its mean loss.
    double gather(std::span<const Task> batch);

    Encoder& encoder() { return m_encoder; }
    Optimiser& optimiser() { return m_optimiser; }
    std::size_t chunk() const { return m_splitter.chunk(); }

    /// The first map of the chunk that was tried last.
    const std::string& mapAtHand() const { return m_mapAtHand; }

private:
    /// All that holding on to a loss tensor keeps alive in PyTorch.
    struct Graph {
        EncoderPass pass;
        SavedSearch search;
    };

    double gatherChunk(std::span<const Task> tasks, double weight);

    Device& m_device;
    Allocator& m_allocator;
    TrainingSettings m_settings;
    Splitter m_splitter;
    Encoder m_encoder;
    Optimiser m_optimiser;
    std::vector<Graph> m_retained;
    std::string m_mapAtHand;
};

} // namespace astarscope
