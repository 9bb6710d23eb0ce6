#include "core/base/text.h"
#include "core/networks/cuda/cublas.h"

#include <dlfcn.h>

namespace astarscope::cuda {
namespace {

std::optional<CublasFunctions> load()
{
    const std::string name = concat("libcublas.so.", CUDART_VERSION / 1000); // It goes with the toolkit.
    void* library = dlopen(name.c_str(), RTLD_NOW);
    if (!library) // Toolkits are often installed where the loader does not look.
        library = dlopen(concat(ASTARSCOPE_CUDA_LIBRARY_DIR, "/", name).c_str(), RTLD_NOW);
    const auto find = [library]<class Function>(const char* symbol, Function& function) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        return function != nullptr;
    };
    CublasFunctions functions{};
    if (library && find("cublasCreate_v2", functions.create) && find("cublasDestroy_v2", functions.destroy) &&
        find("cublasSetStream_v2", functions.setStream) &&
        find("cublasSetWorkspace_v2", functions.setWorkspace) && find("cublasSgemm_v2", functions.multiply))
        return functions;
    return std::nullopt;
}

} // namespace

const CublasFunctions* cublas()
{
    static const std::optional<CublasFunctions> functions = load();
    return functions ? &*functions : nullptr;
}

} // namespace astarscope::cuda
