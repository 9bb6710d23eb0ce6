#include "core/device/device_error.h"
#include "core/diagnostics/doctor.h"
#include "core/memory/size_rules.h"
#include "core/records/run_reader.h"
#include "core/records/run_writer.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <set>

namespace astarscope::test {
namespace {

std::optional<DeviceError> errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const DeviceError& error) {
        return error;
    }
    return std::nullopt;
}

CheckResult checkSmallSearch(Engine engine)
{
    return checkAgainstCpu(*openGpu(0), sampleBatch(MapKind::Blocks, {40, 30}, 1, 1, 1),
                           {.engine = engine, .maxSteps = 12, .saveForBackward = true});
}

} // namespace

/// The real launch code, on stand-ins for GPUs that are small, absent or failing.
class CudaDeviceTest : public QObject {
    Q_OBJECT

private slots:
    void init() { standin::reset(); }

    void fallsBackToTheCpuWithTheReason()
    {
        std::set<std::string> messages;
        const std::vector<std::pair<standin::Profile, DeviceFault>> cases{
            {{.driverVersion = 0}, DeviceFault::NoDriver},
            {{.driverVersion = 11'040}, DeviceFault::OldDriver},
            {{.gpus = 0}, DeviceFault::NoDevice},
            {{.hasKernelImage = false}, DeviceFault::NoKernelImage}};
        for (const auto& [profile, fault] : cases) {
            standin::reset(profile);
            const DeviceError error = errorOf([] { chooseDevice("cuda"); }).value();
            QCOMPARE(error.fault(), fault);
            QVERIFY(messages.insert(error.what()).second);
            const ChosenDevice chosen = chooseDevice("auto");
            QCOMPARE(chosen.device->info().id, "cpu");
            QCOMPARE(chosen.reason, describe(fault));
        }
    }

    void saysWhichToolkitAnOldGpuNeeds()
    {
        standin::reset({.computeCapability = 70, .hasKernelImage = false});
        VERIFY_CONTAINS(messageOf<DeviceError>([] { chooseDevice("cuda"); }), "needs a build with CUDA 12");
    }

    void opensGpusByNumberAndLeavesACallersOwnCurrent()
    {
        standin::reset({.gpus = 2});
        VERIFY_CONTAINS(messageOf<DeviceError>([] { chooseDevice("cuda:2"); }), "2 GPUs");
        VERIFY_CONTAINS(messageOf<InputError>([] { chooseDevice("gpu"); }), "cuda:N");

        cudaStream_t stream = nullptr;
        cudaSetDevice(1);
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaSetDevice(0);
        QVERIFY(
            checkAgainstCpu(*openGpu(1, stream), sampleBatch(MapKind::Blocks, {8, 8}, 1, 0, 1), {}).passed);
        int current = -1;
        cudaGetDevice(&current);
        QCOMPARE(current, 0);
        QCOMPARE(cudaStreamDestroy(stream), cudaSuccess);
    }

    void fitsItsBlocksToAJetsonTx2()
    {
        standin::reset(standin::jetsonTx2());
        const Checkup checkup = checkUp();
        const QString report = toText(checkup).c_str();
        QVERIFY2(checkup.isHealthy(), qPrintable(report));
        QCOMPARE(checkup.devices.at(1).device.memory, MemoryKind::Shared);
        for (const char* part : {"shared memory available", "32,768 registers", "a display watchdog",
                                 "advanceSparse", "ok      dense, octile"})
            VERIFY_CONTAINS(report, part);
        QCOMPARE(standin::activity().largestBlock, 128U);
        QCOMPARE(standin::activity().allocatedBytes, 0U);
    }

    void retriesWithASmallerBlock()
    {
        standin::reset({.hiddenThreadLimit = 100});
        QVERIFY(checkSmallSearch(Engine::Dense).passed);
        QCOMPARE(standin::activity().largestBlock, 64U);
        QCOMPARE(cudaGetLastError(), cudaSuccess);

        standin::reset({.hiddenThreadLimit = 16});
        const DeviceError error = errorOf([] { checkSmallSearch(Engine::Dense); }).value();
        QCOMPARE(error.fault(), DeviceFault::LaunchResources);
        VERIFY_CONTAINS(error.what(), "Memory is not the cause");
    }

    void takesManyStepsInALaunchButNotTooManyForAWatchdog()
    {
        const HostBatch batch = sampleBatch(MapKind::Maze, {150, 130}, 1, 0, 1);
        const SearchOptions options{.gRatio = 0.9, .saveForBackward = true};
        QVERIFY(checkAgainstCpu(*openGpu(0), batch, options).passed);
        const standin::Activity unhurried = standin::activity();
        VERIFY_AT_MOST(unhurried.launches, 7);

        standin::reset(standin::jetsonTx2());
        QVERIFY(checkAgainstCpu(*openGpu(0), batch, options).passed);
        QVERIFY(standin::activity().launches >= unhurried.launches + 6);
    }

    void aFullGpuIsOutOfMemoryAndNoDeviceError()
    {
        standin::reset({.memoryBytes = 3 * mebibyte});
        const std::unique_ptr<Device> gpu = openGpu(0);
        SearchJob job = roomsJob({160, 128}, Engine::Dense);
        const RecordedJob dense = record(job, *gpu, gibibyte);
        QCOMPARE(dense.result.oom.value().report.cause, OomCause::Device);
        QCOMPARE(dense.run.deviceSampleAt(dense.run.lastPosition()).value().used, 2 * mebibyte);
        QCOMPARE(cudaGetLastError(), cudaSuccess);

        job.search.options = {.maxSteps = 50};
        standin::failLaunch(cudaErrorMemoryAllocation, 2);
        QCOMPARE(record(job, *gpu, gibibyte).result.oom.value().report.reserved, 2 * mebibyte);
        QCOMPARE(record(job, *gpu, gibibyte).result.outcome, Outcome::Done);
    }

    void aStickyErrorLeavesTheRunFileWhole()
    {
        for (const auto& [injected, fault] : {std::pair{cudaErrorLaunchTimeout, DeviceFault::Timeout},
                                              std::pair{cudaErrorIllegalAddress, DeviceFault::KernelCrash}}) {
            standin::reset();
            standin::failLaunch(injected, 30);
            const Sandbox folder;
            const DeviceError error = errorOf([&] {
                                          const std::unique_ptr<Device> gpu = openGpu(0);
                                          CachingAllocator allocator(*gpu, gibibyte);
                                          RunWriter writer(folder / "run.jsonl");
                                          runSearchJob(roomsJob({24, 16}, Engine::Dense), *gpu, allocator,
                                                       [&](const auto& records) { writer.append(records); });
                                      }).value();
            QCOMPARE(error.fault(), fault);

            const Run run = readRun(folder / "run.jsonl");
            QVERIFY(run.forwardSteps() > 0);
            QCOMPARE(run.end().value().outcome, Outcome::DeviceFailure);
            QCOMPARE(run.events().back().text, error.what());
            QCOMPARE(chooseDevice("auto").device->info().id, "cpu");
        }
    }

    void givesTheSameBitsInEveryOrder()
    {
        // The stand-in shuffles each launch differently, so a second run is scheduled anew.
        const std::unique_ptr<Device> gpu = openGpu(0);
        DirectAllocator allocator(*gpu);
        const HostBatch batch = sampleBatch(MapKind::Rooms, {60, 50}, 2, 3, 1);
        for (const Engine engine : enumValues<Engine>()) {
            const SearchOptions options{.engine = engine, .maxSteps = 30, .saveForBackward = true};
            const std::vector<float> first = solve(*gpu, allocator, batch, options).gradient;
            QCOMPARE(solve(*gpu, allocator, batch, options).gradient, first);
        }
    }
};

static const bool registered = registerSuite<CudaDeviceTest>();

} // namespace astarscope::test

#include "cuda_device_test.moc"
