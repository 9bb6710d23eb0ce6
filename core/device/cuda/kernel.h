#pragma once

#include "core/base/portable.h"

#include <cuda_runtime.h>

namespace astarscope::cuda {

constexpr int warpLanes = 32;
constexpr unsigned wholeWarp = 0xffff'ffffU;

/// Under __launch_bounds__ of this, 128 registers a thread still fit boards with 32,768 to a block.
constexpr int largestBlock = 256;

/// How many one-warp blocks a multiprocessor should hold. Naming it in __launch_bounds__ allows such a kernel
/// 128 registers; left to itself, ptxas aims at 64 on some GPUs and spills.
constexpr int residentWarps = 16;

/// A kernel with the block size that its __launch_bounds__ names. It must be right with any smaller
/// multiple of a warp too, since the launcher takes what the GPU allows.
template <class... Parameters>
struct Kernel {
    const char* name;
    void (*function)(Parameters...);
    int threads;
};

template <class... Parameters>
Kernel(const char*, void (*)(Parameters...), int) -> Kernel<Parameters...>;

/// Does nothing. Loading it shows whether the build has code for a GPU.
extern const Kernel<> probeKernel;

} // namespace astarscope::cuda
