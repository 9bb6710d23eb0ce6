// Neural A*'s loss: the mean absolute difference between a search's history and the target path.

#include "core/training/losses/loss_plan.h"

namespace astarscope {
namespace {

LossGradient differentiate(const LossChunk& chunk)
{
    const SearchSite& site = chunk.site;
    const PlacedProblems placed(site, chunk.tasks, chunk.passable, chunk.pass.costs());
    Search search(site.device(), site.allocator(), placed.problems,
                  chunk.settings.searchFor(placed.problems.size));
    chunk.finish(search, {});
    const auto [loss, byHistory] = historyLoss(site, chunk.tasks, search);

    LossGradient result{.loss = loss, .retained = std::move(search).save()};
    Buffer<float> byCost(site.allocator(), byHistory.size(), Owner::Maps);
    BackwardPass(result.retained, byHistory.data(), byCost.data(),
                 chunk.settings.retainGraph ? AfterBackward::Retain : AfterBackward::Release)
        .finish();
    result.byOutputs.push_back(site.deliver(std::move(byCost)));
    return result;
}

} // namespace

template <>
LossPlan planOf<LossKind::History>()
{
    return {differentiate};
}

} // namespace astarscope
