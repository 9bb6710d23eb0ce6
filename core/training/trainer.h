#pragma once

#include "core/networks/optimiser.h"
#include "core/planners/solving/splitter.h"
#include "core/search/backward_pass.h"
#include "core/training/search_keeper.h"
#include "core/training/training_settings.h"

namespace astarscope {

/// Steps an encoder through batches of tasks.
class Trainer {
public:
    /// The encoder goes on the job's device. The site must outlive the trainer.
    Trainer(const SearchSite& site, Model model, const TrainingSettings& settings, Splitter splitter,
            SearchKeeper* keeper = nullptr);

    /// Gathers the batch's gradient in the optimiser, and returns its mean loss.
    double gather(std::span<const Task> batch);

    Encoder& encoder() { return m_encoder; }
    Optimiser& optimiser() { return m_optimiser; }
    std::size_t chunk() const { return m_splitter.chunk(); }

private:
    /// All that holding on to a loss tensor keeps alive in PyTorch.
    struct Graph {
        EncoderPass pass;
        SavedSearch search;
    };

    double gatherChunk(std::span<const Task> tasks, double weight);
    void finish(Search& search, const float* costs, std::span<const float> heuristics);

    const SearchSite& m_site;
    TrainingSettings m_settings;
    Splitter m_splitter;
    Encoder m_encoder;
    Optimiser m_optimiser;
    std::vector<Graph> m_retained;
    SearchKeeper* m_keeper;
};

} // namespace astarscope
