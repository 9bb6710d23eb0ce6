#include "core/base/text.h"
#include "core/device/device_error.h"
#include "core/networks/cuda/cublas.h"

#include <dlfcn.h>

namespace astarscope::cuda {
namespace {

template <class Function>
void find(void* library, const char* name, Function& function)
{
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (!function)
        throw DeviceError(DeviceFault::Other, concat("cuBLAS lacks ", name));
}

CublasFunctions load()
{
    const std::string name = concat("libcublas.so.", CUBLAS_VER_MAJOR);
    void* library = dlopen(name.c_str(), RTLD_NOW);
    if (!library) // Toolkits are often installed where the loader does not look.
        library = dlopen(concat(ASTARSCOPE_CUDA_LIBRARY_DIR, "/", name).c_str(), RTLD_NOW);
    if (!library)
        throw DeviceError(DeviceFault::Other,
                          concat("networks on a GPU need ", name, ", which cannot be loaded: ", dlerror()));

    CublasFunctions functions{};
    find(library, "cublasCreate_v2", functions.create);
    find(library, "cublasDestroy_v2", functions.destroy);
    find(library, "cublasSetStream_v2", functions.setStream);
    find(library, "cublasSetWorkspace_v2", functions.setWorkspace);
    find(library, "cublasSgemm_v2", functions.multiply);
    return functions;
}

} // namespace

const CublasFunctions& cublas()
{
    static const CublasFunctions functions = load();
    return functions;
}

} // namespace astarscope::cuda
