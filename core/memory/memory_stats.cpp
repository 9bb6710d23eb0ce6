#include "core/memory/memory_stats.h"

#include <algorithm>

namespace astarscope {
namespace {

template <int Sign>
void add(PooledStat& family, Pool pool, std::int64_t size)
{
    for (Stat* stat : {&family.all, pool == Pool::Small ? &family.smallPool : &family.largePool}) {
        stat->current += Sign * size;
        (Sign > 0 ? stat->allocated : stat->freed) += size;
        if constexpr (Sign > 0)
            stat->peak = std::max(stat->peak, stat->current);
    }
}

inline void addSigned(PooledStat& family, Pool pool, std::int64_t amount)
{
    if (amount > 0)
        add<+1>(family, pool, amount);
    else if (amount < 0)
        add<-1>(family, pool, -amount);
}

template <int Sign>
void countBlock(MemoryStats& stats, const MemoryChange& change)
{
    add<Sign>(stats.allocation, change.pool, 1);
    add<Sign>(stats.allocatedBytes, change.pool, change.bytes);
    add<Sign>(stats.requestedBytes, change.pool, change.requested);
    addSigned(stats.inactiveSplit, change.pool, change.splitBlocks);
    addSigned(stats.inactiveSplitBytes, change.pool, change.splitBytes);
    stats.byOwner[change.owner] += Sign * change.bytes;
}

template <int Sign>
void countSegment(MemoryStats& stats, const MemoryChange& change)
{
    add<Sign>(stats.segment, change.pool, 1);
    add<Sign>(stats.reservedBytes, change.pool, change.bytes);
    ++(Sign > 0 ? stats.deviceAllocs : stats.deviceFrees);
}

template <class Visitor>
void forEachStat(MemoryStats& stats, Visitor visit)
{
    for (PooledStat* family :
         {&stats.allocation, &stats.allocatedBytes, &stats.requestedBytes, &stats.segment,
          &stats.reservedBytes, &stats.inactiveSplit, &stats.inactiveSplitBytes}) {
        for (Stat* stat : {&family->all, &family->smallPool, &family->largePool})
            visit(*stat);
    }
}

} // namespace

void MemoryStats::apply(const MemoryChange& change)
{
    switch (change.action) {
    case MemoryAction::Allocate:
        countBlock<+1>(*this, change);
        break;
    case MemoryAction::Free:
        countBlock<-1>(*this, change);
        break;
    case MemoryAction::AcquireSegment:
        countSegment<+1>(*this, change);
        break;
    case MemoryAction::ReleaseSegment:
        countSegment<-1>(*this, change);
        break;
    case MemoryAction::EmptyCache:
        ++cacheFlushes;
        break;
    case MemoryAction::Retry:
        ++allocRetries;
        break;
    case MemoryAction::Refuse:
        ++ooms;
        break;
    case MemoryAction::ResetPeak:
        forEachStat(*this, [](Stat& stat) { stat.peak = stat.current; });
        break;
    case MemoryAction::ResetAccumulated:
        forEachStat(*this, [](Stat& stat) { stat.allocated = stat.freed = 0; });
        allocRetries = ooms = deviceAllocs = deviceFrees = cacheFlushes = 0;
        break;
    }
}

std::map<std::string, std::int64_t> MemoryStats::flat() const
{
    std::map<std::string, std::int64_t> values{
        {"num_alloc_retries", allocRetries},
        {"num_ooms", ooms},
        {"num_device_alloc", deviceAllocs},
        {"num_device_free", deviceFrees},
        {"num_sync_all_streams", cacheFlushes},
        // These and the oversize keys belong to PyTorch options that are off by default.
        {"num_oom_rejections", 0},
        {"max_split_size", -1},
    };
    const auto addStat = [&](const std::string& name, const Stat& stat) {
        values[name + ".current"] = stat.current;
        values[name + ".peak"] = stat.peak;
        values[name + ".allocated"] = stat.allocated;
        values[name + ".freed"] = stat.freed;
    };
    const auto addFamily = [&](const std::string& name, const PooledStat& family) {
        addStat(name + ".all", family.all);
        addStat(name + ".small_pool", family.smallPool);
        addStat(name + ".large_pool", family.largePool);
    };
    addFamily("allocation", allocation);
    addFamily("allocated_bytes", allocatedBytes);
    addFamily("active", active());
    addFamily("active_bytes", activeBytes());
    addFamily("requested_bytes", requestedBytes);
    addFamily("segment", segment);
    addFamily("reserved_bytes", reservedBytes);
    addFamily("inactive_split", inactiveSplit);
    addFamily("inactive_split_bytes", inactiveSplitBytes);
    addStat("oversize_allocations", {});
    addStat("oversize_segments", {});
    return values;
}

} // namespace astarscope
