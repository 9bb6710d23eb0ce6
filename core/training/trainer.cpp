#include "core/training/trainer.h"

#include "core/training/losses/loss_plan.h"

namespace astarscope {

Trainer::Trainer(const SearchSite& site, Model model, const TrainingSettings& settings, Splitter splitter,
                 SearchKeeper* keeper)
    : m_site(site),
      m_settings(settings),
      m_splitter(std::move(splitter)),
      m_encoder(site.jobDevice(), site.jobAllocator(), std::move(model)),
      m_optimiser(m_encoder, settings.optimiser, settings.rate),
      m_keeper(keeper)
{
}

double Trainer::gather(std::span<const Task> batch)
{
    double loss = 0;
    m_splitter.forEachChunk(batch, [&](std::span<const Task> chunk) {
        const double weight = static_cast<double>(chunk.size()) / static_cast<double>(batch.size());
        loss += weight * gatherChunk(chunk, weight);
    });
    return loss;
}

double Trainer::gatherChunk(std::span<const Task> tasks, double weight)
{
    Allocator& allocator = m_encoder.allocator();
    allocator.markStep(Phase::Setup, 0);
    if (m_keeper)
        m_keeper->beginChunk(tasks);
    const auto passable = toDevice(m_encoder.device(), allocator, passableOf(tasks), Owner::Maps);
    const auto pictures = toDevice(m_encoder.device(), allocator, picturesOf(tasks), Owner::Maps);
    const Buffer<float> byParameters(allocator, m_encoder.parameterCount(), Owner::Parameters);

    allocator.markStep(Phase::EncoderForward, 0);
    EncoderPass pass =
        m_encoder.forward(problemsOf(tasks, passable.data(), pictures.data()), EncoderMode::Training);
    LossGradient gradient = planFor(m_settings.loss)
                                .differentiate({m_site, tasks, passable.data(), pass, m_settings,
                                                [&](Search& search, std::span<const float> heuristics) {
                                                    finish(search, pass.costs(), heuristics);
                                                }});

    allocator.markStep(Phase::EncoderBackward, 0);
    std::vector<const float*> byOutputs(gradient.byOutputs.size());
    std::ranges::transform(gradient.byOutputs, byOutputs.begin(), &Buffer<float>::data);
    m_encoder.backward(pass, byOutputs, byParameters.data(), nullptr,
                       m_settings.retainGraph ? AfterBackward::Retain : AfterBackward::Release);

    // Nothing from here on allocates, so a chunk counts either wholly or not at all.
    m_optimiser.add(byParameters.data(), weight / static_cast<double>(tasks.size()));
    m_encoder.updateStatistics(pass);
    if (m_settings.retainGraph)
        m_retained.push_back({std::move(pass), std::move(gradient.retained)});
    if (m_keeper)
        m_keeper->endChunk(byOutputs.front());
    return gradient.loss;
}

void Trainer::finish(Search& search, const float* costs, std::span<const float> heuristics)
{
    try {
        search.finish();
    } catch (const OutOfMemory&) {
        if (m_keeper)
            m_keeper->seeSearch(search, costs, heuristics);
        throw;
    }
    if (m_keeper)
        m_keeper->seeSearch(search, costs, heuristics);
}

} // namespace astarscope
