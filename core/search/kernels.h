#pragma once

#include "core/search/shared/batch.h"

#include <memory>
#include <vector>

namespace astarscope {

class Device;
class Workspace;
struct KernelInfo;
struct Ledgers;

/// What a device does for the search. Every pointer is into its memory, and calls may return early,
/// leaving their work in its queue. A call that throws OutOfMemory has changed nothing.
class SearchKernels {
public:
    SearchKernels() = default;
    SearchKernels(const SearchKernels&) = delete;
    SearchKernels& operator=(const SearchKernels&) = delete;
    virtual ~SearchKernels() = default;

    /// Fills the frontier, opens each start, and notes bad input in the maps' states.
    virtual void prepare(const Batch& batch, const Frontier& frontier, const std::uint8_t* passable) = 0;

    /// Runs each map until it ends, has taken `untilStep` steps, or has no room in its heap for another.
    /// It may also stop short to keep a launch brief.
    virtual void advanceSparse(const Batch& batch, const Frontier& frontier, std::int32_t untilStep) = 0;

    /// Replays the steps from `fromStep` up to `untilStep`. A map whose last step is among them is settled.
    /// The gradient must start as zeros.
    virtual void replaySparse(const Batch& batch, const Ledgers& ledgers, const Gradients& gradients,
                              std::int32_t fromStep, std::int32_t untilStep) = 0;

    /// One step of each running map. Fills its part of `frame`, unless that is null.
    virtual void stepDense(const Batch& batch, const Frontier& frontier, float* frame,
                           Workspace& workspace) = 0;

    /// Fills `frame` with the final softmax of each map that found its goal.
    virtual void weighDense(const Batch& batch, const Frontier& frontier, float* frame,
                            Workspace& workspace) = 0;

    /// Adds the frame of `step`, or the idleFrame, to each cell's sum.
    virtual void accumulateDense(const Batch& batch, const Gradients& gradients, const float* frame,
                                 std::int32_t step, double* sums, Workspace& workspace) = 0;
    virtual void settleDense(const Batch& batch, const Gradients& gradients, const double* sums) = 0;

    // These set cells to 1 in maps that start as zeros. No map has taken more than `steps` steps.
    virtual void markHistories(const Batch& batch, std::uint8_t* histories) = 0;
    virtual void markPaths(const Batch& batch, std::int32_t steps, std::uint8_t* paths) = 0;

    /// Writes sign(history - target) * scale to `upstream`, and adds the cells that differ to `mismatches`.
    virtual void compare(const std::uint8_t* histories, const std::uint8_t* targets, std::size_t cells,
                         float scale, float* upstream, unsigned long long* mismatches) = 0;
};

std::unique_ptr<SearchKernels> makeSearchKernels(Device& device);

// Each of these takes only its own kind of device.
std::unique_ptr<SearchKernels> makeCpuSearchKernels(Device& device);
std::unique_ptr<SearchKernels> makePhantomSearchKernels(Device& device);
std::unique_ptr<SearchKernels> makeCudaSearchKernels(Device& device);
std::vector<KernelInfo> describeCudaSearchKernels(Device& device);

} // namespace astarscope
