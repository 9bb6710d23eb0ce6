#include "tests/standin/scheduler.h"

#include "tests/standin/device_memory.h"
#include "tests/standin/fiber.h"

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <string>

dim3 threadIdx, blockIdx, blockDim, gridDim;

// The linker defines these around the section, if any kernel has shared memory.
// NOLINTNEXTLINE(readability-identifier-naming, *-c-arrays)
extern "C" __attribute__((weak)) std::byte __start_standin_shared[], __stop_standin_shared[];

namespace standin {
namespace {

constexpr unsigned warpLanes = 32;

struct Thread {
    Fiber fiber;
    dim3 index;

    // Where it waits.
    Collective kind = Collective::BlockBarrier;
    Site site{};
    unsigned mask = 0;
    unsigned sourceLane = 0;
    std::uint64_t offered = 0;
    std::uint64_t received = 0;

    bool waitsWith(const Thread& other) const
    {
        return !fiber.isFinished() && kind == other.kind && mask == other.mask &&
               site.line == other.site.line &&
               (site.file == other.site.file || std::strcmp(site.file, other.site.file) == 0);
    }

    std::string whereabouts() const
    {
        return "thread " + std::to_string(index.x) +
               (fiber.isFinished() ? " has returned"
                                   : " waits at " + std::string(site.file) + ":" + std::to_string(site.line));
    }
};

Thread* running = nullptr;

[[noreturn]] void reportBarrier(const Thread& waiting, const Thread& other)
{
    throw Violation((other.fiber.isFinished() ? "missed barrier: " : "divergent barrier: ") +
                    waiting.whereabouts() + ", but " + other.whereabouts());
}

dim3 unflatten(unsigned index, dim3 extent)
{
    return {index % extent.x, index / extent.x % extent.y, index / extent.x / extent.y};
}

class GridRunner {
public:
    GridRunner(const Launch& launch, Schedule schedule, std::optional<std::int64_t> watchdogMeetings)
        : m_launch(launch), m_schedule(schedule), m_watchdogMeetings(watchdogMeetings)
    {
        static std::deque<Thread> pool;
        const unsigned count = launch.block.x * launch.block.y * launch.block.z;
        for (unsigned index = 0; index < count; ++index) {
            m_threads.push_back(index < pool.size() ? &pool[index] : &pool.emplace_back());
            m_threads.back()->index = unflatten(index, launch.block);
        }
    }

    void run()
    {
        gridDim = m_launch.grid;
        blockDim = m_launch.block;
        for (const unsigned block : shuffledUpTo(gridDim.x * gridDim.y * gridDim.z)) {
            blockIdx = unflatten(block, gridDim);
            runBlock();
        }
    }

private:
    void shuffle(std::span<unsigned> values)
    {
        for (std::size_t left = values.size(); left > 1; --left) {
            m_schedule.seed = m_schedule.seed * 6364136223846793005U + 1442695040888963407U;
            std::swap(values[left - 1], values[(m_schedule.seed >> 32) * left >> 32]);
        }
        if (m_schedule.isReversed)
            std::reverse(values.begin(), values.end());
    }

    std::vector<unsigned> shuffledUpTo(std::size_t count)
    {
        std::vector<unsigned> values(count);
        std::iota(values.begin(), values.end(), 0);
        shuffle(values);
        return values;
    }

    void runBlock()
    {
        fillWithGarbage({__start_standin_shared, __stop_standin_shared});
        for (Thread* thread : m_threads)
            thread->fiber.start(m_launch.thread);
        m_meetings = 0;
        const std::span threads(m_threads);
        for (;;) {
            for (const std::size_t warp : shuffledUpTo((threads.size() + warpLanes - 1) / warpLanes))
                runWarp(threads.subspan(warp * warpLanes,
                                        std::min<std::size_t>(warpLanes, threads.size() - warp * warpLanes)));

            const auto waiting = std::find_if(threads.begin(), threads.end(), [](const Thread* thread) {
                return !thread->fiber.isFinished();
            });
            if (waiting == threads.end())
                return;
            for (const Thread* thread : threads) {
                if (!thread->waitsWith(**waiting))
                    reportBarrier(**waiting, *thread);
            }
            countMeeting();
        }
    }

    /// Until each lane has returned or waits for the block.
    void runWarp(std::span<Thread*> lanes)
    {
        for (unsigned ready = ~0U >> (warpLanes - lanes.size()); ready != 0;
             ready = completeMeetings(lanes)) {
            std::array<unsigned, warpLanes> order{};
            std::size_t count = 0;
            for (; ready != 0; ready &= ready - 1)
                order[count++] = std::countr_zero(ready);
            shuffle({order.data(), count});
            for (const unsigned lane : std::span(order.data(), count)) {
                running = lanes[lane];
                threadIdx = running->index;
                running->fiber.resume();
            }
        }
    }

    /// Returns the lanes that can go on.
    unsigned completeMeetings(std::span<Thread*> lanes)
    {
        unsigned released = 0;
        std::pair<const Thread*, const Thread*> stuck;
        for (unsigned lane = 0; lane < lanes.size(); ++lane) {
            const Thread& first = *lanes[lane];
            if ((released >> lane & 1) != 0 || first.fiber.isFinished() ||
                first.kind == Collective::BlockBarrier)
                continue;
            if ((first.mask >> lane & 1) == 0)
                throw Violation(first.whereabouts() + " with a mask that leaves it out");
            const unsigned members = first.mask & ~0U >> (warpLanes - lanes.size());
            if (const Thread* const absent = findAbsent(lanes, members, first)) {
                stuck = {&first, absent};
                continue;
            }
            exchange(lanes, members);
            released |= members;
            countMeeting();
        }
        if (released == 0 && stuck.first)
            reportBarrier(*stuck.first, *stuck.second);
        return released;
    }

    static const Thread* findAbsent(std::span<Thread*> lanes, unsigned members, const Thread& first)
    {
        for (; members != 0; members &= members - 1) {
            if (const Thread* const member = lanes[std::countr_zero(members)]; !member->waitsWith(first))
                return member;
        }
        return nullptr;
    }

    static void exchange(std::span<Thread*> lanes, unsigned members)
    {
        std::uint64_t votes = 0;
        for (unsigned rest = members; rest != 0; rest &= rest - 1)
            votes |= (lanes[std::countr_zero(rest)]->offered & 1) << std::countr_zero(rest);
        for (unsigned rest = members; rest != 0; rest &= rest - 1) {
            Thread& thread = *lanes[std::countr_zero(rest)];
            if (thread.kind == Collective::Shuffle && (members >> thread.sourceLane & 1) == 0)
                throw Violation(thread.whereabouts() + " to read from a lane that does not take part");
            thread.received = thread.kind == Collective::Shuffle ? lanes[thread.sourceLane]->offered : votes;
        }
    }

    void countMeeting()
    {
        if (m_watchdogMeetings && ++m_meetings > *m_watchdogMeetings)
            throw WatchdogTimeout();
    }

    const Launch& m_launch;
    Schedule m_schedule;
    std::optional<std::int64_t> m_watchdogMeetings;
    std::int64_t m_meetings = 0;
    std::vector<Thread*> m_threads;
};

} // namespace

std::uint64_t meet(Collective kind, Site site, unsigned mask, std::uint64_t value, unsigned sourceLane)
{
    Thread& thread = *running;
    thread.kind = kind;
    thread.site = site;
    thread.mask = mask;
    thread.offered = value;
    thread.sourceLane = sourceLane;
    thread.fiber.suspend();
    return thread.received;
}

void runGrid(const Launch& launch, Schedule schedule, std::optional<std::int64_t> watchdogMeetings)
{
    GridRunner(launch, schedule, watchdogMeetings).run();
}

} // namespace standin
