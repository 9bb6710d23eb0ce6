#include "core/search/kernels.h"

#include "core/device/device.h"

namespace astarscope {

std::unique_ptr<SearchKernels> makeSearchKernels(Device& device)
{
    return device.info().kind == DeviceKind::Cuda ? makeCudaSearchKernels(device)
                                                  : makeCpuSearchKernels(device);
}

} // namespace astarscope
