// Neural A*'s loss: the mean absolute difference between a search's history and the target path.

#include "core/training/losses/loss_plan.h"

namespace astarscope {
namespace {

/// The mean, and the derivative of the tasks' sum by the histories.
std::pair<double, Buffer<float>> compare(const SearchSite& site, std::span<const Task> tasks,
                                         const Search& search)
{
    const auto targets = toDevice(site.device(), site.allocator(), targetsOf(tasks), Owner::Maps);
    const Buffer<std::uint8_t> histories(site.allocator(), targets.size(), Owner::Maps);
    Buffer<float> byHistory(site.allocator(), targets.size(), Owner::Maps);
    search.writeHistories(histories.data());
    return {l1Loss(site.device(), site.allocator(), histories.data(), targets.data(), targets.size(),
                   byHistory.data(), static_cast<double>(tasks.size())),
            std::move(byHistory)};
}

LossGradient differentiate(const LossChunk& chunk)
{
    const SearchSite& site = chunk.site;
    const PlacedProblems placed(site, chunk.tasks, chunk.passable, chunk.pass.costs());
    Search search(site.device(), site.allocator(), placed.problems,
                  chunk.settings.searchFor(placed.problems.size));
    chunk.finish(search, {});
    const auto [loss, byHistory] = compare(site, chunk.tasks, search);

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
    return {differentiate, [](const auto& site, auto tasks, const auto& search) {
                return compare(site, tasks, search).first;
            }};
}

} // namespace astarscope
