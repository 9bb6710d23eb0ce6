#include "core/jobs/remedies.h"

#include "core/training/training_settings.h"

namespace astarscope {

std::vector<Remedy> remediesForSearch(JobShape shape, const Forecast& projected,
                                      const std::optional<OomEvent>& oom)
{
    std::vector<Remedy> remedies;
    const bool isDense = std::exchange(shape.options.engine, Engine::Sparse) == Engine::Dense;
    const std::int64_t sparseBudget = oom ? oom->sparseBudget : forecast(shape, 0).mostReservedBytes;
    if (isDense && !(oom && oom->report.stamp.phase == Phase::EncoderForward))
        remedies.push_back({RemedyKind::UseSparse, {{"engine", "sparse"}}, sparseBudget});
    if (oom && oom->fittingSteps > 0)
        remedies.push_back({RemedyKind::StopEarlier, {{"max-steps", toText(oom->fittingSteps)}}});
    remedies.push_back({RemedyKind::MoreMemory, {}, std::max(projected.mostReservedBytes, sparseBudget)});
    return remedies;
}

std::vector<Remedy> remediesForTraining(const SettingValues& settings, const OomReport& report)
{
    const TrainingSettings training = trainingSettings().with(settings);
    if (training.retainGraph) // More memory would only put the end off.
        return {{RemedyKind::DropGraphs, {{"retain-graph", "false"}}}};
    if (training.search.engine == Engine::Dense && report.byOwner[Owner::SavedSteps] > 0)
        return {{RemedyKind::UseSparse, {{"engine", "sparse"}}}};
    std::vector<Remedy> remedies;
    if (training.encoder == EncoderKind::Cnn)
        remedies.push_back({RemedyKind::UseNarrowEncoder, {{"encoder", "unet"}}});
    remedies.push_back({RemedyKind::MoreMemory, {}, 2 * report.budget});
    return remedies;
}

} // namespace astarscope
