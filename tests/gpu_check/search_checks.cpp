#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/jobs/search_job.h"
#include "core/maps/endpoints.h"
#include "core/memory/buffer.h"
#include "core/memory/size_rules.h"
#include "tests/gpu_check/checks.h"

#include <sys/utsname.h>

namespace astarscope::check {
namespace {

std::string timeOn(Device& device, const HostBatch& batch, const SearchOptions& options)
{
    CachingAllocator allocator(device, defaultBudget(device));
    solve(device, allocator, batch, options); // Fills the cache and loads the kernels.
    const Solution solution = solve(device, allocator, batch, options);
    const double seconds = solution.forwardSeconds + solution.backwardSeconds;
    return concat(device.info().id, " ", inMilliseconds(solution.forwardSeconds), " + ",
                  inMilliseconds(solution.backwardSeconds), " (",
                  withDecimals(1e6 * seconds / static_cast<double>(solution.totalSteps()), 3), " us a step)");
}

/// Under WSL the driver moves what does not fit into system memory, and so never refuses at the card's size.
bool spillsIntoSystemMemory()
{
    utsname system{};
    return uname(&system) == 0 && lowerCase(system.release).find("microsoft") != std::string::npos;
}

} // namespace

void checkSearches(Bench& bench)
{
    const SearchOptions sparse{.horizon = Horizon::Limit, .saveForBackward = true};
    const SearchOptions dense{
        .engine = Engine::Dense, .maxSteps = bench.sized(300, 5), .saveForBackward = true};
    const GridSize small = bench.sized<GridSize>({32, 32}, {9, 9});
    const auto check = [&](const std::string& name, MapKind kind, GridSize size, int maps, double largestCost,
                           const SearchOptions& options) {
        bench.attempt(name, [&] {
            const HostBatch batch =
                sampleBatch(kind, size, bench.sized(maps, std::min(maps, 2)), largestCost, 1);
            bench.report(checkAgainstCpu(bench.gpu, batch, options));
            Bench::note(concat(name, ", forward + backward: ", timeOn(bench.gpu, batch, options), "; ",
                               timeOn(*openCpu(), batch, options)));
        });
    };
    check("unit costs", MapKind::Rooms, bench.usualSize(), 1, 0, sparse);
    check("costs to 1", MapKind::Traps, bench.usualSize(), 100, 1, sparse);
    check("costs to 1e6", MapKind::Blocks, bench.usualSize(), 4, 1e6, sparse);
    check("small maps", MapKind::Maze, small, 4000, 1, sparse);
    check("one map", MapKind::Rooms, bench.usualSize(), 1, 1, dense);
    check("small maps", MapKind::Maze, small, 100, 1, dense);
    bench.attempt("a heuristic map", [&] {
        HostBatch batch = sampleBatch(MapKind::Rooms, bench.usualSize(), 2, 1, 1);
        batch.heuristic = sampleBatch(MapKind::Rooms, batch.size, 2, 50, 2).cost;
        for (const SearchOptions& options : {sparse, dense})
            bench.report(checkAgainstCpu(bench.gpu, batch, options));
    });
}

void recordSearches(Bench& bench)
{
    const OccupancyMap map = generateMap(MapKind::Rooms, bench.sized<GridSize>({400, 200}, {160, 128}), 1);
    for (const Engine engine : enumValues<Engine>()) {
        const std::string name = concat(nameOf(engine), ".jsonl");
        bench.attempt(name, [&] {
            const SearchOptions options{.engine = engine, .maxSteps = bench.sized(map.size.cells(), 200)};
            CachingAllocator allocator(bench.gpu, bench.sized(256, 2) * mebibyte);
            const SearchResult result =
                runSearchJob({{"rooms", map, defaultEndpoints(map), options, Loss::L1}}, bench.gpu, allocator,
                             bench.recorder(name));
            bench.report({name,
                          result.outcome == (engine == Engine::Dense ? Outcome::OutOfMemory : Outcome::Done),
                          concat(nameOf(result.outcome), " after ", counted(result.trace.steps(), "step"),
                                 ", with ", formatBytes(result.memory.reservedBytes.all.peak), " reserved")});
        });
    }
}

/// Lets a dense search really exhaust the GPU, under a budget larger than the card.
void checkRealOom(Bench& bench)
{
    const std::string name = "running the GPU itself out of memory";
    if (spillsIntoSystemMemory())
        return Bench::note(name + " was NOT checked: under WSL the driver takes system memory instead");
    Device& gpu = bench.gpu;
    CachingAllocator allocator(gpu, 2 * gpu.memory().total);
    // Ballast keeps the search short on a large card. An integrated GPU's memory is the system's too, and
    // filling that would have the kernel kill something, so there a request that can never fit must do.
    const bool isShared = gpu.info().memory == MemoryKind::Shared;
    const HostBatch batch =
        sampleBatch(MapKind::Maze, bench.sized<GridSize>({2000, 1000}, {160, 128}), 1, 0, 1);
    const std::int64_t room = bench.sized(2 * gibibyte, 4 * mebibyte);
    try {
        const Buffer<char> ballast(allocator,
                                   isShared ? gpu.memory().total * 3 / 2
                                            : std::max<std::int64_t>(0, gpu.memory().available - room),
                                   Owner::Activations);
        if (!isShared)
            solve(gpu, allocator, batch, {.engine = Engine::Dense, .saveForBackward = true});
        bench.report({name, false, "it never ran out"});
    } catch (const OutOfMemory& error) {
        allocator.emptyCache();
        const bool isClean = (isShared || error.report().stamp.step > 0) &&
                             error.report().cause == OomCause::Device &&
                             allocator.stats().reservedBytes.all.current == 0;
        const CheckResult next =
            checkAgainstCpu(gpu, sampleBatch(MapKind::Rooms, {24, 24}, 2, 1, 1), {.saveForBackward = true});
        bench.report({name, isClean && next.passed, concat(error.what(), " Afterwards: ", next.detail)});
    }
}

} // namespace astarscope::check
