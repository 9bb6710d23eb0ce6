#pragma once

#include "core/memory/caching_allocator.h"
#include "core/planners/solving/tasks.h"
#include "core/records/records.h"
#include "core/training/training_settings.h"

namespace astarscope {

/// Keeps the records of the few searches that training tells step by step: the longest of an epoch, and the
/// longest of a chunk that runs out of memory. It takes over the allocator's journal.
class SearchKeeper {
public:
    SearchKeeper(Device& device, CachingAllocator& allocator, const TrainingSettings& settings);

    // The trainer shows it each chunk as it is worked on. The pointers are to the device's memory.
    void beginChunk(std::span<const Task> tasks);
    /// The search has finished, or has run out of memory. It had costs, or else a guide's heuristics, which
    /// are in host memory.
    void seeSearch(const Search& search, const float* costs, std::span<const float> heuristics);
    /// Not for a chunk that runs out of memory. The derivative means something only if there were costs.
    void endChunk(const float* byCost);

    /// The longest search since the last call.
    std::vector<Record> takeHardest();
    /// The event, inside the detail of the chunk that it ended if there was one. It then gets the map's name.
    std::vector<Record> recordsAround(OomEvent& event);

private:
    struct Chunk {
        std::vector<Task> tasks;
        std::size_t longest = 0;
        std::vector<float> cost;
        std::vector<float> heuristic;
        Trace trace;
        SearchStatus status = SearchStatus::Running;
    };

    /// Uses up the chunk at hand, and leaves the detail open.
    std::vector<Record> describeChunk(KeptSearchReason reason);

    Device& m_device;
    CachingAllocator& m_allocator;
    const TrainingSettings& m_settings;
    std::optional<Chunk> m_chunk;
    std::vector<Record> m_hardest;
    std::int32_t m_mostSteps = 0;
};

} // namespace astarscope
