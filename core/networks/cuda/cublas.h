#pragma once

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#else
#include "core/networks/cuda/cublas_declarations.h"
#endif

namespace astarscope::cuda {

struct CublasFunctions {
    decltype(&cublasCreate) create;
    decltype(&cublasDestroy) destroy;
    decltype(&cublasSetStream) setStream;
    decltype(&cublasSetWorkspace) setWorkspace;
    decltype(&cublasSgemm) multiply;
};

/// Loads cuBLAS on the first call, so that the program starts without it. Null if it is not installed:
/// it comes with the toolkit, and not with the driver.
const CublasFunctions* cublas();

} // namespace astarscope::cuda
