#include "core/base/random.h"
#include "core/memory/buffer.h"
#include "core/memory/size_rules.h"
#include "core/memory/workspace.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <thread>

namespace astarscope::test {
namespace {

/// Knows what the allocator holds without asking it.
class WatchedSource final : public MemorySource {
public:
    explicit WatchedSource(MemorySource& upstream) : m_upstream(upstream) {}

    void* acquire(std::size_t bytes) override
    {
        void* const memory = isFull ? nullptr : m_upstream.acquire(bytes);
        if (memory)
            segments[static_cast<char*>(memory)] = static_cast<std::int64_t>(bytes);
        return memory;
    }

    void release(void* memory, std::size_t bytes) noexcept override
    {
        segments.erase(static_cast<char*>(memory));
        m_upstream.release(memory, bytes);
    }

    std::map<char*, std::int64_t> segments;
    bool isFull = false;

private:
    MemorySource& m_upstream;
};

/// Random operations, with books of its own to hold against the allocator's.
class Workout {
public:
    static constexpr std::int64_t budget = 56 * mebibyte;

    Workout(Device& device, std::uint64_t seed) : source(device), allocator(source, budget), m_random(seed)
    {
        allocator.startJournal();
    }

    /// Says what is wrong afterwards, if anything is.
    const char* step()
    {
        if (m_random.chance(0.0005))
            allocator.emptyCache();
        else if (m_live.empty() || m_random.chance(m_live.size() < 40 ? 0.6 : 0.45))
            return allocate();
        else
            free(std::next(m_live.begin(), m_random.between(0, static_cast<int>(m_live.size()) - 1)));
        return nullptr;
    }

    void freeAll()
    {
        while (!m_live.empty())
            free(m_live.begin());
    }

    bool matchesRecount() const
    {
        std::int64_t reserved = 0;
        std::int64_t allocated = 0;
        std::int64_t requested = 0;
        std::int64_t splitBlocks = 0;
        std::int64_t splitBytes = 0;
        OwnerBytes byOwner;
        for (const auto& [start, bytes] : source.segments) {
            reserved += bytes;
            const char* end = start;
            const auto countGapUntil = [&](const char* next) {
                splitBlocks += next > end ? 1 : 0;
                splitBytes += next - end;
            };
            for (auto block = m_live.lower_bound(start); block != m_live.lower_bound(start + bytes);
                 ++block) {
                countGapUntil(block->first);
                end = block->first + block->second.bytes;
                allocated += block->second.bytes;
                requested += block->second.requested;
                byOwner[block->second.owner] += block->second.bytes;
            }
            if (end != start)
                countGapUntil(start + bytes);
        }
        const MemoryStats stats = allocator.stats();
        const auto is = [](const PooledStat& stat, std::int64_t value) {
            return stat.all.current == value && stat.smallPool.current + stat.largePool.current == value &&
                   stat.all.allocated - stat.all.freed == value && stat.all.peak >= value;
        };
        return is(stats.reservedBytes, reserved) && is(stats.segment, std::ssize(source.segments)) &&
               is(stats.allocatedBytes, allocated) && is(stats.requestedBytes, requested) &&
               is(stats.allocation, std::ssize(m_live)) && is(stats.inactiveSplit, splitBlocks) &&
               is(stats.inactiveSplitBytes, splitBytes) && stats.byOwner == byOwner &&
               stats.ooms == refusals && reserved <= budget;
    }

    WatchedSource source;
    CachingAllocator allocator;
    int refusals = 0;

private:
    struct Live {
        Allocation allocation;
        std::int64_t bytes;
        std::int64_t requested;
        Owner owner;
    };

    const char* allocate()
    {
        const auto requested =
            static_cast<std::int64_t>(std::exp2(m_random.fraction() * (m_random.chance(0.01) ? 25.5 : 22.5)));
        const auto owner = static_cast<Owner>(m_random.between(0, enumCount<Owner> - 1));
        Allocation allocation;
        try {
            allocation = allocator.allocate(requested, owner);
        } catch (const OutOfMemory&) {
            ++refusals;
            return nullptr;
        }
        auto* const start = static_cast<char*>(allocation.data);
        const std::int64_t bytes = allocator.takeChanges().back().bytes;
        if (bytes < requested || bytes > requested + mebibyte + 511 ||
            reinterpret_cast<std::uintptr_t>(start) % 256 != 0)
            return "a block has the wrong size or alignment";
        const auto next = m_live.lower_bound(start);
        if ((next != m_live.end() && next->first < start + bytes) ||
            (next != m_live.begin() && std::prev(next)->first + std::prev(next)->second.bytes > start))
            return "blocks overlap";
        const auto segment = std::prev(source.segments.upper_bound(start));
        m_live[start] = {allocation, bytes, requested, owner};
        return start + bytes > segment->first + segment->second ? "a block leaves its segment" : nullptr;
    }

    void free(std::map<char*, Live>::iterator block)
    {
        allocator.deallocate(block->second.allocation);
        m_live.erase(block);
    }

    Random m_random;
    std::map<char*, Live> m_live;
};

OomReport refusalOf(CachingAllocator& allocator, std::size_t bytes)
{
    try {
        allocator.allocate(bytes, Owner::Activations);
    } catch (const OutOfMemory& error) {
        return error.report();
    }
    return {};
}

} // namespace

class AllocatorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device = openTestDevice();

private slots:
    void keepsItsBooksThroughRandomOperations()
    {
        for (int seed = 0; seed < (testsOnCpu() ? 3 : 1); ++seed) {
            Workout workout(*m_device, seed);
            for (int operation = 0; operation < (testsOnCpu() ? 100'000 : 5'000); ++operation) {
                const char* const fault = workout.step();
                QVERIFY2(!fault, fault);
                QVERIFY2(workout.matchesRecount(),
                         qPrintable(QString("seed %1, operation %2").arg(seed).arg(operation)));
            }
            QVERIFY(workout.refusals > 0 || !testsOnCpu());
            workout.freeAll();
            workout.allocator.emptyCache();
            QVERIFY(workout.source.segments.empty());
            QVERIFY(workout.matchesRecount());
        }
    }

    void takesTheSmallestBlockThatFits()
    {
        CachingAllocator allocator(*m_device, 2 * mebibyte);
        std::vector<Allocation> holes;
        for (const std::size_t bytes : {4096, 1024, 2048, 1024}) {
            holes.push_back(allocator.allocate(bytes, Owner::Maps));
            allocator.allocate(1, Owner::Maps);
        }
        for (const Allocation& hole : holes)
            allocator.deallocate(hole);
        QCOMPARE(allocator.allocate(1500, Owner::Maps).data, holes[2].data);
        QCOMPARE(allocator.allocate(1000, Owner::Maps).data, holes[1].data);
        QCOMPARE(allocator.allocate(0, Owner::Maps).data, nullptr);
    }

    void neighbouringBuffersKeepTheirContents()
    {
        CachingAllocator allocator(*m_device, 2 * mebibyte);
        const std::vector<std::int32_t> ones(128, 1);
        const auto first = toDevice(*m_device, allocator, ones, Owner::Maps);
        const Buffer<std::int32_t> second(allocator, 128, Owner::Maps);
        m_device->fill(second.data(), 0, second.bytes());
        m_device->copy(second.data(), first.data(), sizeof(std::int32_t));
        QCOMPARE(toHost(*m_device, first), ones);
        QCOMPARE(toHost(*m_device, second.data(), 2), (std::vector{1, 0}));
    }

    void aRefusalTellsAll()
    {
        CachingAllocator allocator(*m_device, 22 * mebibyte);
        allocator.allocate(18 * mebibyte, Owner::SavedSteps);
        allocator.allocate(1000, Owner::Maps);
        allocator.markBatch(3, 7);
        allocator.markStep(Phase::Backward, 12);
        const OomReport report = refusalOf(allocator, 3 * mebibyte);
        QCOMPARE(report.stamp, (Stamp{3, 7, Phase::Backward, 12}));
        QCOMPARE(report.cause, OomCause::Budget);
        QCOMPARE((std::array{report.requested, report.segment, report.allocated, report.reserved,
                             report.budget, report.largestFreeBlock}),
                 (std::array{3 * mebibyte, 20 * mebibyte, 18 * mebibyte + 1024, 20 * mebibyte, 22 * mebibyte,
                             2 * mebibyte - 1024}));
        QCOMPARE(report.topOwners(), (std::vector{Owner::SavedSteps, Owner::Maps}));
        QCOMPARE(refusalOf(allocator, std::numeric_limits<std::size_t>::max()).cause, OomCause::Budget);
    }

    void blamesTheDeviceWhenTheBudgetHasRoom()
    {
        WatchedSource source(*m_device);
        source.isFull = true;
        CachingAllocator allocator(source, gibibyte);
        QCOMPARE(refusalOf(allocator, 1).cause, OomCause::Device);
    }

    void blamesFragmentationWhenHolesWouldHaveSufficed()
    {
        CachingAllocator allocator(*m_device, 20 * mebibyte);
        const Allocation front = allocator.allocate(8 * mebibyte, Owner::Maps);
        allocator.allocate(4 * mebibyte, Owner::Maps);
        allocator.deallocate(front);
        QCOMPARE(refusalOf(allocator, 9 * mebibyte).cause, OomCause::Fragmentation);
        QCOMPARE(refusalOf(allocator, 17 * mebibyte).cause, OomCause::Budget);
    }

    void canBeReadFromAnotherThread()
    {
        CachingAllocator allocator(*m_device, 2 * mebibyte);
        std::atomic<int> reads = 0;
        std::atomic<int> tornReads = 0;
        const std::jthread reader([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); ++reads) {
                const MemoryStats stats = allocator.stats();
                tornReads += stats.allocatedBytes.all.current != 512 * stats.allocation.all.current ? 1 : 0;
            }
        });
        while (reads < 20'000)
            allocator.deallocate(allocator.allocate(1, Owner::Maps));
        QCOMPARE(tornReads.load(), 0);
    }

    void workspaceSharesChunksAndKeepsNothing()
    {
        static_assert(std::is_move_constructible_v<Scratch<int>> &&
                      !std::is_copy_constructible_v<Scratch<int>>);
        CachingAllocator allocator(*m_device, 2 * mebibyte);
        Workspace workspace(allocator);
        QCOMPARE(workspace.take<int>(0).data(), nullptr);

        Scratch<char> first = workspace.take<char>(1);
        Scratch<char> large = workspace.take<char>(100'000);
        Scratch<char> second = workspace.take<char>(300);
        QCOMPARE(second.data() - first.data(), 256);
        QCOMPARE(allocator.stats().allocation.all.current, 2);
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, workspace.take<char>(gibibyte));

        large = {};
        first = std::move(second);
        QCOMPARE(allocator.stats().byOwner[Owner::Workspace], 4 * kibibyte);
        first = {};
        QCOMPARE(allocator.stats().allocatedBytes.all.current, 0);
    }
};

static const bool registered = registerSuite<AllocatorTest>();

} // namespace astarscope::test

#include "allocator_test.moc"
