#include "core/jobs/learned_heuristic.h"

namespace astarscope {
namespace {

void guideSearch(const GuidedMap& guided, SearchStart& search)
{
    const auto [start, goal] = search.endpoints;
    const GraphDistances coarse = guided.searchFrom(goal, start);
    search.heuristic.resize(search.map.cells.size());
    guided.writeHeuristic(coarse, goal, guideWeight(search.map.size), search.heuristic.data());

    std::vector<std::int32_t> places(guided.graph().nodes().size());
    search.coarseCells.clear();
    search.coarseParents.clear();
    for (const std::int32_t node : coarse.order()) {
        places[node] = static_cast<std::int32_t>(search.coarseCells.size());
        search.coarseCells.push_back(search.map.size.indexOf(guided.graph().cellOf(node)));
        search.coarseParents.push_back(coarse.parentOf(node) == noNode ? -1 : places[coarse.parentOf(node)]);
    }
}

} // namespace

std::shared_ptr<const EncodedMaps> GuideCache::find(const std::shared_ptr<const Model>& guide,
                                                    const SearchStart& search) const
{
    const std::scoped_lock lock(m_mutex);
    return guide == m_guide && search.options.moves == m_moves && search.map == m_map ? m_encoded : nullptr;
}

void GuideCache::keep(std::shared_ptr<const Model> guide, const SearchStart& search,
                      std::shared_ptr<const EncodedMaps> encoded)
{
    const std::scoped_lock lock(m_mutex);
    m_guide = std::move(guide);
    m_map = search.map;
    m_moves = search.options.moves;
    m_encoded = std::move(encoded);
}

void applyGuide(const std::shared_ptr<const Model>& guide, SearchStart& search, Device& device,
                Allocator& allocator, GuideCache* cache)
{
    if (const auto kept = cache ? cache->find(guide, search) : nullptr)
        return guideSearch(kept->maps().front(), search);
    allocator.markStep(Phase::EncoderForward, 0);
    const std::vector<std::uint8_t> passable = search.map.passableMask();
    const Encoder encoder(device, allocator, *guide);
    const EncoderPass pass = runGuide(encoder, search.map.size, passable);
    const auto encoded = std::make_shared<EncodedMaps>(device, pass, search.map.size, passable,
                                                       search.options.moves, cache != nullptr);
    guideSearch(encoded->maps().front(), search);
    if (cache)
        cache->keep(guide, search, encoded);
}

} // namespace astarscope
