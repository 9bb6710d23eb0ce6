#include "core/device/cuda/cuda_device.h"
#include "core/memory/workspace.h"
#include "core/search/cuda/kernel_list.h"
#include "core/search/kernels.h"

#include <algorithm>

namespace astarscope {
namespace cuda {
namespace {

template <class T>
T divideUp(T total, T part)
{
    return (total + part - 1) / part;
}

class CudaSearchKernels final : public SearchKernels {
public:
    explicit CudaSearchKernels(CudaDevice& device) : m_device(device) {}

    void prepare(const Batch& batch, const Frontier& frontier, const std::uint8_t* passable) override
    {
        m_device.launch(markWallsKernel, tiled(batch), batch, frontier, passable);
        m_device.launch(openStartsKernel, warpPerMap(batch), batch, frontier, passable);
    }

    void advanceSparse(const Batch& batch, const Frontier& frontier, std::int32_t untilStep) override
    {
        m_device.launch(advanceSparseKernel, warpPerMap(batch), batch, frontier, untilStep,
                        stepsPerLaunch(batch));
    }

    void replaySparse(const Batch& batch, const Ledgers& ledgers, const Gradients& gradients,
                      std::int32_t fromStep, std::int32_t untilStep) override
    {
        const std::int32_t stride = stepsPerLaunch(batch);
        for (std::int32_t step = fromStep; step < untilStep; step += stride)
            m_device.launch(replaySparseKernel, warpPerMap(batch), batch, ledgers, gradients, step,
                            std::min(step + stride, untilStep));
        m_device.launch(settleSparseKernel, tiled(batch.count, ledgers.capacity), batch, ledgers, gradients,
                        fromStep, untilStep);
    }

    void stepDense(const Batch& batch, const Frontier& frontier, float* frame, Workspace& workspace) override
    {
        const Scratch<Lowest> lowest =
            selectAndWeigh(batch, frontier, SearchStatus::Running, frame, workspace);
        m_device.launch(expandDenseKernel, warpPerMap(batch), batch, frontier, lowest.data(),
                        static_cast<int>(tiled(batch).y));
    }

    void weighDense(const Batch& batch, const Frontier& frontier, float* frame, Workspace& workspace) override
    {
        selectAndWeigh(batch, frontier, SearchStatus::Found, frame, workspace);
    }

    void accumulateDense(const Batch& batch, const Gradients& gradients, const float* frame,
                         std::int32_t step, double* sums, Workspace& workspace) override
    {
        const dim3 grid = tiled(batch);
        const auto sumsOfTiles = workspace.take<FrameSums>(std::size_t{grid.x} * grid.y);
        m_device.launch(sumFrameKernel, grid, batch, gradients, frame, step, sumsOfTiles.data());
        m_device.launch(addFrameKernel, grid, batch, gradients, frame, step, sumsOfTiles.data(), sums);
    }

    void settleDense(const Batch& batch, const Gradients& gradients, const double* sums) override
    {
        m_device.launch(settleDenseKernel, tiled(batch), batch, gradients, sums);
    }

    void markHistories(const Batch& batch, std::uint8_t* histories) override
    {
        m_device.launch(markHistoriesKernel, tiled(batch), batch, histories);
    }

    void markPaths(const Batch& batch, std::int32_t steps, std::uint8_t* paths) override
    {
        const std::int32_t stride = stepsPerLaunch(batch);
        for (std::int32_t step = steps; step > 0; step -= stride)
            m_device.launch(markPathsKernel, warpPerMap(batch), batch, paths, std::max(step - stride, 0),
                            step);
    }

    void compare(const std::uint8_t* histories, const std::uint8_t* targets, std::size_t cells, float scale,
                 float* upstream, unsigned long long* mismatches) override
    {
        m_device.launch(compareKernel, tiled(1, cells), histories, targets, cells, scale, upstream,
                        mismatches);
    }

private:
    static dim3 warpPerMap(const Batch& batch) { return {static_cast<unsigned>(batch.count)}; }

    /// Enough tiles to fill the GPU, but each with a few cells for every thread.
    dim3 tiled(std::size_t maps, std::size_t cells) const
    {
        constexpr std::size_t blocksPerMultiprocessor = 8;
        constexpr std::size_t leastCells = std::size_t{4} * largestBlock;
        const std::size_t toFill =
            divideUp(blocksPerMultiprocessor * m_device.limits().multiprocessors, maps);
        return {static_cast<unsigned>(maps),
                static_cast<unsigned>(std::min(toFill, divideUp(cells, leastCells)))};
    }

    dim3 tiled(const Batch& batch) const { return tiled(batch.count, batch.rules.size.cells()); }

    /// Even at 20 microseconds a step, a launch under a watchdog ends in a twentieth of its two seconds.
    /// A batch too large to be resident at once runs in waves, which share that time.
    std::int32_t stepsPerLaunch(const Batch& batch) const
    {
        const GpuLimits& limits = m_device.limits();
        const std::int32_t waves = divideUp(batch.count, residentWarps * limits.multiprocessors);
        return std::max((limits.hasWatchdog ? 4096 : 1 << 20) / waves, 1);
    }

    Scratch<Lowest> selectAndWeigh(const Batch& batch, const Frontier& frontier, SearchStatus wanted,
                                   float* frame, Workspace& workspace)
    {
        const dim3 grid = tiled(batch);
        auto lowest = workspace.take<Lowest>(std::size_t{grid.x} * grid.y);
        m_device.launch(findLowestKernel, grid, batch, frontier, wanted, lowest.data());
        if (frame)
            m_device.launch(writeWeightsKernel, grid, batch, frontier, wanted, lowest.data(), frame);
        return lowest;
    }

    CudaDevice& m_device;
};

} // namespace
} // namespace cuda

std::unique_ptr<SearchKernels> makeCudaSearchKernels(Device& device)
{
    return std::make_unique<cuda::CudaSearchKernels>(dynamic_cast<cuda::CudaDevice&>(device));
}

std::vector<KernelInfo> describeCudaSearchKernels(Device& device)
{
    using namespace cuda;
    const auto describe = [&](const auto&... kernels) {
        return std::vector<KernelInfo>{dynamic_cast<CudaDevice&>(device).describe(kernels)...};
    };
    return describe(advanceSparseKernel, replaySparseKernel, settleSparseKernel, findLowestKernel,
                    writeWeightsKernel, expandDenseKernel, sumFrameKernel, addFrameKernel, settleDenseKernel,
                    markWallsKernel, openStartsKernel, markHistoriesKernel, markPathsKernel, compareKernel);
}

} // namespace astarscope
