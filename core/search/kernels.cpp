#include "core/search/kernels.h"

#include "core/device/phantom_device.h"

namespace astarscope {

std::unique_ptr<SearchKernels> makeSearchKernels(Device& device)
{
    if (dynamic_cast<PhantomDevice*>(&device))
        return makePhantomSearchKernels(device);
    return device.info().kind == DeviceKind::Cuda ? makeCudaSearchKernels(device)
                                                  : makeCpuSearchKernels(device);
}

} // namespace astarscope
