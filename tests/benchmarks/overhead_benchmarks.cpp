#include "core/device/devices.h"
#include "core/diagnostics/direct_allocator.h"
#include "core/formats/map_file.h"
#include "core/jobs/search_job.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"
#include "core/records/run_reader.h"
#include "core/records/run_writer.h"
#include "tests/benchmarks/baselines.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/process.h"

#include <thread>

namespace astarscope::bench {
namespace {

constexpr const char* roomsFile = ASTARSCOPE_SOURCE_DIR "/maps/rooms.png";

/// With a new allocator, whose every page the system has yet to hand over.
SearchResult runAfresh(const SearchJob& job, const RecordSink& sink = {})
{
    const std::unique_ptr<Device> core = openCpu(1);
    CachingAllocator allocator(*core, gibibyte);
    return runSearchJob(job, *core, allocator, sink);
}

std::vector<Row> timeJobs()
{
    const OccupancyMap map = readMap(roomsFile).map;
    const SearchJob sparse{{.map = map, .endpoints = defaultEndpoints(map), .loss = Loss::Upstream},
                           std::vector(map.cells.size(), 1.0F)};
    SearchJob dense = sparse;
    dense.search.options = {.engine = Engine::Dense, .maxSteps = 700};
    const auto perStep = [](const SearchJob& job) {
        const SearchResult result = runAfresh(job);
        return result.seconds / result.trace.steps();
    };
    const auto record = [&] {
        Run run;
        runAfresh(sparse, [&](std::vector<Record> records) {
            for (Record& each : records)
                run.append(std::move(each));
        });
    };
    return {{"sparse, a step", medianOf([&] { return perStep(sparse); })},
            {"dense, a step of the first 700", medianOf([&] { return perStep(dense); })},
            {.work = "sparse, peak",
             .ours = static_cast<double>(runAfresh(sparse).memory.requestedBytes.all.peak),
             .unit = Unit::Bytes},
            {"sparse, the whole job with its records kept", medianSeconds(record),
             medianSeconds([&] { runAfresh(sparse); }), "the same without"}};
}

double secondsToAllocateAndFree(Allocator& allocator, std::size_t pairs)
{
    return medianSeconds([&] {
               for (std::size_t pair = 0; pair < pairs; ++pair)
                   allocator.deallocate(allocator.allocate(4096 << pair % 4 * 2, Owner::Workspace));
           }) /
           static_cast<double>(pairs);
}

std::vector<Row> compareAllocators()
{
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator caching(*cpu, gibibyte);
    DirectAllocator direct(*cpu);
    // Among other blocks and holes, and with a second thread in being, without which glibc skips its locks.
    std::jthread([] {}).join();
    for (std::size_t index = 0; index < 64; ++index) {
        const Allocation hole = caching.allocate(1024 * (index + 1), Owner::Maps);
        caching.allocate(100'000, Owner::Maps);
        if (index % 4 == 0)
            caching.deallocate(hole);
    }
    return {{"allocating and freeing 4 to 256 KiB", secondsToAllocateAndFree(caching, 1'000'000),
             secondsToAllocateAndFree(direct, 1000), "new pages each time"}};
}

std::vector<Row> timeOpeningLongRun()
{
    constexpr int samples = 1'000'000;
    const ScratchFile file(".jsonl");
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, gibibyte);
    allocator.startJournal();
    {
        RunWriter writer(file.path);
        writer.append(std::array<Record, 1>{RunStart{.budget = gibibyte}});
        Allocation held;
        for (int step = 1; step <= samples; ++step) {
            allocator.markStep(Phase::Forward, step);
            if (step % 2 == 1)
                held = allocator.allocate(step == 777'777 ? 5 * mebibyte : step % 100'000 + 1,
                                          Owner::SavedSteps);
            else
                allocator.deallocate(held);
            if (step % 1000 == 0) {
                const std::vector<MemoryChange> changes = allocator.takeChanges();
                writer.append(std::vector<Record>(changes.begin(), changes.end()));
            }
        }
    }
    const double seconds = medianSeconds([&] {
        const Run run = readRun(file.path);
        if (run.memory().samples().size() != samples || run.memory().statsAt(samples) != allocator.stats())
            throw std::logic_error("the run that was read is not the one that was written");
    });
    return {{"opening a million samples", seconds},
            {.work = "their size", .ours = static_cast<double>(file_size(file.path)), .unit = Unit::Bytes}};
}

std::vector<Row> compareStartUp()
{
    const auto secondsOf = [](const std::vector<std::string>& command) {
        return medianSeconds([&] { outputOf(command); });
    };
    const double torch = secondsToImportPyTorch();
    return {{"astarscope --version", secondsOf({ASTARSCOPE_EXECUTABLE, "--version"}), torch, "import torch"},
            {"astarscope search maps/rooms.png --backward",
             secondsOf({ASTARSCOPE_EXECUTABLE, "search", roomsFile, "--backward"}), torch, "import torch"}};
}

} // namespace

std::vector<Benchmark> overheadBenchmarks()
{
    return {{"Job with a new allocator, maps/rooms.png", timeJobs},
            {"Allocator", compareAllocators},
            {"Run file", timeOpeningLongRun},
            {"Start-up, to the process's end", compareStartUp}};
}

} // namespace astarscope::bench
