#include "tests/standin/runtime.h"

#include "tests/standin/device_memory.h"
#include "tests/standin/scheduler.h"
#include "tests/standin/standin.h"

#include <algorithm>
#include <cstdio>
#include <list>
#include <mutex>

/// Work waits here until somebody waits for it, so code that forgets to sees stale results.
struct CUstream_st {
    int device = 0;
    std::vector<std::function<void()>> queued;
};

namespace standin {
namespace {

constexpr int runtimeVersion = 13'000;
constexpr unsigned threadsPerBlock = 1024;

/// Launches that are given no more memory than this run twice, in opposite orders.
constexpr std::size_t mostBytesToCompare = std::size_t{256} << 10;

struct Machine {
    Profile profile;
    DeviceMemory memory;
    CUstream_st defaultStream;
    std::list<CUstream_st> streams;
    cudaError_t stickyError = cudaSuccess;
    std::optional<std::pair<std::int64_t, cudaError_t>> plannedFailure;
    Activity activity;
};

std::mutex machineMutex;
Machine machine;
thread_local cudaError_t lastError = cudaSuccess;
thread_local int currentDevice = 0;

/// Every runtime call goes through this.
template <class Body>
cudaError_t call(Body body)
{
    const std::scoped_lock lock(machineMutex);
    cudaError_t status = machine.stickyError;
    if (machine.profile.driverVersion < runtimeVersion)
        status = cudaErrorInsufficientDriver;
    else if (machine.profile.gpus == 0)
        status = cudaErrorNoDevice;
    else if (status == cudaSuccess)
        status = body();
    if (status != cudaSuccess)
        lastError = status;
    return status;
}

template <class T>
cudaError_t answer(T* output, T value)
{
    *output = value;
    return cudaSuccess;
}

bool isDevice(int index)
{
    return index >= 0 && index < machine.profile.gpus;
}

const Allocation* allocationOf(const void* start, std::size_t bytes = 1)
{
    return machine.memory.find(reinterpret_cast<std::uintptr_t>(start), bytes);
}

CUstream_st* queueOf(cudaStream_t stream)
{
    const bool exists = std::any_of(machine.streams.begin(), machine.streams.end(),
                                    [&](const CUstream_st& known) { return &known == stream; });
    return !stream ? &machine.defaultStream : exists ? stream : nullptr;
}

cudaError_t drain(CUstream_st& stream)
{
    try {
        for (const auto& work : std::exchange(stream.queued, {})) {
            if (machine.stickyError == cudaSuccess)
                work();
        }
    } catch (const Violation& violation) {
        machine.activity.report = violation.what();
        machine.stickyError = cudaErrorLaunchFailure;
        std::fprintf(stderr, "CUDA stand-in: %s\n", violation.what());
    } catch (const WatchdogTimeout&) {
        machine.stickyError = cudaErrorLaunchTimeout;
    }
    return machine.stickyError;
}

using Allocations = std::vector<const Allocation*>;

cudaError_t queueWithAccess(std::vector<std::uintptr_t> addresses,
                            std::function<void(const Allocations&)> work, cudaStream_t stream)
{
    CUstream_st* const queue = queueOf(stream);
    if (!queue || (stream && stream->device != currentDevice))
        return cudaErrorInvalidResourceHandle;
    queue->queued.emplace_back([addresses = std::move(addresses), work = std::move(work)] {
        const Allocations allocations = machine.memory.findAll(addresses);
        for (const Allocation* allocation : allocations)
            allocation->open();
        work(allocations);
        if (std::count_if(allocations.begin(), allocations.end(),
                          [](const Allocation* allocation) { return !allocation->close(); }) > 0)
            throw Violation("out-of-bounds write beside an allocation");
    });
    return cudaSuccess;
}

cudaError_t queueHostWork(const std::vector<const void*>& pointers, std::function<void()> work,
                          cudaStream_t stream)
{
    std::vector<std::uintptr_t> addresses(pointers.size());
    std::transform(pointers.begin(), pointers.end(), addresses.begin(),
                   [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); });
    return queueWithAccess(
        addresses, [work = std::move(work)](const Allocations&) { work(); }, stream);
}

std::vector<std::byte> contentOf(const Allocations& allocations)
{
    std::vector<std::byte> content;
    for (const Allocation* allocation : allocations)
        content.insert(content.end(), allocation->bytes().begin(), allocation->bytes().end());
    return content;
}

void runChecked(const Launch& launch, std::uint64_t seed, const Allocations& allocations)
{
    const auto run = [&](bool isReversed) {
        runGrid(launch, {seed, isReversed}, machine.profile.watchdogMeetings);
    };
    std::size_t bytes = 0;
    for (const Allocation* allocation : allocations)
        bytes += allocation->bytes().size();
    if (bytes > mostBytesToCompare)
        return run(false);

    const std::vector<std::byte> before = contentOf(allocations);
    run(false);
    const std::vector<std::byte> after = contentOf(allocations);
    const std::byte* saved = before.data();
    for (const Allocation* allocation : allocations) {
        std::memcpy(allocation->bytes().data(), saved, allocation->bytes().size());
        saved += allocation->bytes().size();
    }
    run(true);
    if (std::memcmp(contentOf(allocations).data(), after.data(), bytes) != 0)
        throw Violation("race: the result depends on the order of the threads, as with a missing barrier");
}

/// The hardware gives registers to a warp 256 at a time, and counts warps four at a time.
int mostThreadsByRegisters()
{
    const int registersPerWarp = (machine.profile.registersPerThread * 32 + 255) / 256 * 256;
    return std::min<int>(machine.profile.registersPerBlock / registersPerWarp / 4 * 4 * 32, threadsPerBlock);
}

cudaError_t checkLaunch(dim3 grid, dim3 block)
{
    const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
    const bool isGridValid = grid.x > 0 && grid.x <= 0x7fff'ffff && grid.y > 0 && grid.y <= 65'535 &&
                             grid.z > 0 && grid.z <= 65'535;
    if (!isGridValid || threads == 0 || threads > threadsPerBlock || block.z > 64)
        return cudaErrorInvalidConfiguration;
    if (!machine.profile.hasKernelImage)
        return cudaErrorNoKernelImageForDevice;
    if (std::cmp_greater(threads, std::min(mostThreadsByRegisters(),
                                           machine.profile.hiddenThreadLimit.value_or(threadsPerBlock))))
        return cudaErrorLaunchOutOfResources;
    machine.activity.largestBlock = std::max<unsigned>(machine.activity.largestBlock, threads);
    return cudaSuccess;
}

} // namespace

Profile jetsonTx2()
{
    return {.name = "Stand-in with the limits of a Jetson TX2",
            .computeCapability = 62,
            .multiprocessors = 2,
            .registersPerBlock = 32'768,
            .isIntegrated = true,
            .registersPerThread = 255,
            .watchdogMeetings = 200'000};
}

void reset(const Profile& profile)
{
    const std::scoped_lock lock(machineMutex);
    machine = {.profile = profile};
    lastError = cudaSuccess;
    currentDevice = 0;
}

void failLaunch(cudaError_t error, int launchesBefore)
{
    const std::scoped_lock lock(machineMutex);
    machine.plannedFailure = {machine.activity.launches + launchesBefore, error};
}

Profile profile()
{
    const std::scoped_lock lock(machineMutex);
    return machine.profile;
}

Activity activity()
{
    const std::scoped_lock lock(machineMutex);
    machine.activity.allocatedBytes = machine.memory.allocatedBytes();
    return machine.activity;
}

bool isDeviceRange(const void* start, std::size_t bytes)
{
    const std::scoped_lock lock(machineMutex);
    return allocationOf(start, bytes) != nullptr;
}

cudaError_t enqueueAccess(const std::vector<const void*>& pointers, std::function<void()> work,
                          cudaStream_t stream)
{
    return call([&] {
        ++machine.activity.matrixProducts;
        return queueHostWork(pointers, std::move(work), stream);
    });
}

cudaError_t enqueue(Launch launch, cudaStream_t stream)
{
    return call([&] {
        if (const cudaError_t status = checkLaunch(launch.grid, launch.block); status != cudaSuccess)
            return status;
        const std::int64_t number = machine.activity.launches++;
        if (machine.plannedFailure && machine.plannedFailure->first == number) {
            // The errors of a running kernel surface later and stay; the others belong to the launch call.
            const cudaError_t error = machine.plannedFailure->second;
            if (error < cudaErrorIllegalAddress || error == cudaErrorLaunchOutOfResources)
                return error;
            return queueHostWork(
                {}, [error] { machine.stickyError = error; }, stream);
        }
        return queueWithAccess(
            launch.argumentWords,
            [launch, number](const Allocations& allocations) { runChecked(launch, number, allocations); },
            stream);
    });
}

} // namespace standin

using namespace standin;

const char* cudaGetErrorName(cudaError_t error)
{
#define STANDIN_NAME(name, value) {name, #name},
    return std::map<cudaError_t, const char*>{STANDIN_ERRORS(STANDIN_NAME)}.at(error);
}

cudaError_t cudaGetLastError()
{
    return std::exchange(lastError, cudaSuccess);
}

cudaError_t cudaDriverGetVersion(int* version)
{
    const std::scoped_lock lock(machineMutex);
    return answer(version, machine.profile.driverVersion);
}

cudaError_t cudaGetDeviceCount(int* count)
{
    return call([&] { return answer(count, machine.profile.gpus); });
}

cudaError_t cudaGetDevice(int* device)
{
    return call([&] { return answer(device, currentDevice); });
}

cudaError_t cudaSetDevice(int device)
{
    return call([&] { return isDevice(device) ? answer(&currentDevice, device) : cudaErrorInvalidDevice; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device)
{
    return call([&] {
        *properties = {.totalGlobalMem = machine.profile.memoryBytes};
        machine.profile.name.copy(properties->name, sizeof properties->name - 1);
        return isDevice(device) ? cudaSuccess : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device)
{
    return call([&] {
        const Profile& profile = machine.profile;
        const std::map<cudaDeviceAttr, int> values{
            {cudaDevAttrMaxThreadsPerBlock, threadsPerBlock},
            {cudaDevAttrMaxSharedMemoryPerBlock, 48 * 1024},
            {cudaDevAttrMaxRegistersPerBlock, profile.registersPerBlock},
            {cudaDevAttrMultiProcessorCount, profile.multiprocessors},
            {cudaDevAttrKernelExecTimeout, profile.watchdogMeetings ? 1 : 0},
            {cudaDevAttrIntegrated, profile.isIntegrated ? 1 : 0},
            {cudaDevAttrComputeCapabilityMajor, profile.computeCapability / 10},
            {cudaDevAttrComputeCapabilityMinor, profile.computeCapability % 10},
        };
        return isDevice(device) ? answer(value, values.at(attribute)) : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total)
{
    return call([&] {
        *total = machine.profile.memoryBytes;
        return answer(free, *total - machine.memory.allocatedBytes());
    });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes)
{
    return call([&] {
        if (bytes > machine.profile.memoryBytes - machine.memory.allocatedBytes())
            return cudaErrorMemoryAllocation;
        return answer(memory, bytes == 0 ? nullptr : machine.memory.allocate(bytes));
    });
}

cudaError_t cudaFree(void* memory)
{
    // It does not wait for queued work, which the manual does not promise either.
    return call([&] { return !memory || machine.memory.free(memory) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/)
{
    return call([&] { return answer(stream, &machine.streams.emplace_back(CUstream_st{currentDevice})); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return call([&] {
        if (!stream || !queueOf(stream))
            return cudaErrorInvalidResourceHandle;
        drain(*stream);
        machine.streams.remove_if([&](const CUstream_st& known) { return &known == stream; });
        return cudaSuccess;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return call([&] {
        ++machine.activity.synchronisations;
        CUstream_st* const queue = queueOf(stream);
        return queue ? drain(*queue) : cudaErrorInvalidResourceHandle;
    });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return call([&] {
        const auto isWhere = [bytes](const void* memory, bool onDevice) {
            return onDevice ? allocationOf(memory, bytes) != nullptr : !allocationOf(memory);
        };
        if (!isWhere(target, kind != cudaMemcpyDeviceToHost) ||
            !isWhere(source, kind != cudaMemcpyHostToDevice))
            return cudaErrorInvalidValue;
        return queueHostWork(
            {target, source}, [=] { std::memcpy(target, source, bytes); }, stream);
    });
}

cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream)
{
    return call([&] {
        return allocationOf(target, bytes) ? queueHostWork(
                                                 {target}, [=] { std::memset(target, value, bytes); }, stream)
                                           : cudaErrorInvalidValue;
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/)
{
    return call([&] {
        *attributes = {.maxThreadsPerBlock = mostThreadsByRegisters(),
                       .numRegs = machine.profile.registersPerThread};
        return machine.profile.hasKernelImage ? cudaSuccess : cudaErrorNoKernelImageForDevice;
    });
}
