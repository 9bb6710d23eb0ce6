#include "core/training/search_keeper.h"

#include "core/planners/guide/guided_map.h"

namespace astarscope {

SearchKeeper::SearchKeeper(Device& device, CachingAllocator& allocator, const TrainingSettings& settings)
    : m_device(device), m_allocator(allocator), m_settings(settings)
{
}

void SearchKeeper::beginChunk(std::span<const Task> tasks)
{
    m_chunk = Chunk{{tasks.begin(), tasks.end()}};
    m_allocator.startJournal();
}

void SearchKeeper::seeSearch(const Search& search, const float* costs, std::span<const float> heuristics)
{
    int longest = 0;
    while (search.steps(longest) < search.longestSteps())
        ++longest;
    const std::size_t cells = m_chunk->tasks.front().example->grid().cells.size();
    m_chunk->longest = longest;
    if (heuristics.empty())
        m_chunk->cost = toHost(m_device, costs + longest * cells, cells);
    else
        m_chunk->heuristic.assign(&heuristics[longest * cells], &heuristics[longest * cells] + cells);
    m_chunk->trace = search.trace(longest);
    m_chunk->status = search.status(longest);
}

void SearchKeeper::endChunk(const float* byCost)
{
    if (m_chunk->trace.steps() > m_mostSteps) {
        m_mostSteps = m_chunk->trace.steps();
        const std::size_t cells = m_chunk->cost.size();
        SearchGradient gradient{toHost(m_device, byCost + m_chunk->longest * cells, cells)};
        m_hardest = describeChunk(KeptSearchReason::Hardest);
        if (cells > 0)
            m_hardest.emplace_back(std::move(gradient));
        m_hardest.emplace_back(KeptSearchEnd{});
    }
    m_chunk.reset();
}

std::vector<Record> SearchKeeper::takeHardest()
{
    m_mostSteps = 0;
    return std::exchange(m_hardest, {});
}

std::vector<Record> SearchKeeper::recordsAround(OomEvent& event)
{
    if (!m_chunk)
        return {event};
    event.mapName = m_chunk->tasks[m_chunk->longest].example->name;
    std::vector<Record> records = describeChunk(KeptSearchReason::OutOfMemory);
    records.emplace_back(event);
    records.emplace_back(KeptSearchEnd{});
    return records;
}

std::vector<Record> SearchKeeper::describeChunk(KeptSearchReason reason)
{
    Chunk chunk = *std::exchange(m_chunk, std::nullopt);
    const Task& task = chunk.tasks[chunk.longest];
    const Example& example = *task.example;
    const Stamp stamp = m_allocator.stamp();

    std::vector<Record> records;
    records.emplace_back(
        KeptSearchStart{stamp.epoch, stamp.batch, reason, static_cast<std::int32_t>(chunk.tasks.size())});
    SearchStart search{example.name, example.grid(),
                       task.ends,    m_settings.searchFor(example.grid().size),
                       Loss::L1,     std::move(chunk.cost)};
    std::optional<BackwardProgress> backwardEnd{{chunk.trace.steps()}};
    if (m_settings.loss != LossKind::History) { // No other gradient goes back through the steps.
        search.loss = Loss::None;
        backwardEnd.reset();
    }
    if (!chunk.heuristic.empty()) {
        search.heuristic = std::move(chunk.heuristic);
        search.guideWeight = guideWeight(search.map.size);
    }
    search.demonstration = example.demonstration;
    records.emplace_back(std::move(search));
    records.emplace_back(SearchSteps{0, std::move(chunk.trace)});
    if (chunk.status != SearchStatus::Running)
        records.emplace_back(SearchEnd{chunk.status});
    bool hasSearched = false;
    std::int32_t reached = 0;
    for (MemoryChange change : m_allocator.takeChanges()) {
        // The search tidies up after itself, but the chunk goes on, perhaps with a search for its gradient.
        if (change.stamp.phase == Phase::Forward)
            hasSearched |= change.stamp.step < std::exchange(reached, change.stamp.step);
        hasSearched |= change.stamp.phase == Phase::Cleanup;
        if (hasSearched) {
            change.stamp.phase = Phase::EncoderBackward;
            change.stamp.step = 0;
        }
        if (change.stamp.phase == Phase::EncoderBackward && backwardEnd)
            records.emplace_back(*std::exchange(backwardEnd, std::nullopt));
        records.emplace_back(change);
        if (change.action == MemoryAction::Refuse)
            break; // The rest is the unwinding.
    }
    return records;
}

} // namespace astarscope
