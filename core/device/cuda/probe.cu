#include "core/device/cuda/kernel.h"

namespace astarscope::cuda {
namespace {

__global__ void __launch_bounds__(warpLanes) probe() {}

} // namespace

const Kernel<> probeKernel{"probe", probe, warpLanes};

} // namespace astarscope::cuda
