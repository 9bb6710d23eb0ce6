#include <cublas_v2.h>

#include "core/networks/cuda/cublas.h"
#include "tests/standin/runtime.h"

#include <algorithm>

struct cublasContext {
    cudaStream_t stream = nullptr;
    void* workspace = nullptr;
};

namespace {

/// A column-major matrix, as it is stored.
struct Stored {
    const float* values;
    int rows;
    int columns;
    int leading;

    bool hasValidLeading() const { return leading >= std::max(1, rows); }

    bool isOnDevice() const
    {
        return rows == 0 || columns == 0 ||
               standin::isDeviceRange(values,
                                      sizeof(float) * (std::size_t{1} * leading * (columns - 1) + rows));
    }

    float at(cublasOperation_t op, std::size_t row, std::size_t column) const
    {
        return op == CUBLAS_OP_N ? values[row + column * leading] : values[column + row * leading];
    }
};

Stored operand(const float* values, cublasOperation_t op, int rows, int columns, int leading)
{
    return op == CUBLAS_OP_N ? Stored{values, rows, columns, leading}
                             : Stored{values, columns, rows, leading};
}

} // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle)
{
    if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess || !standin::profile().cublasStarts)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!standin::profile().hasRoomForCublas)
        return CUBLAS_STATUS_ALLOC_FAILED;
    *handle = new cublasContext;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    const cublasStatus_t status = handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
    delete handle;
    return status;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = {stream}; // This also forgets the workspace.
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, std::size_t bytes)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    handle->workspace = workspace;
    const bool isAligned = reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0;
    return isAligned && (bytes == 0 || standin::isDeviceRange(workspace, bytes))
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_INVALID_VALUE;
}

// NOLINTBEGIN(readability-non-const-parameter): the queued work writes to c.
cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                           int k, const float* alpha, const float* a, int lda, const float* b, int ldb,
                           const float* beta, float* c, int ldc)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    const Stored left = operand(a, opA, m, k, lda);
    const Stored right = operand(b, opB, k, n, ldb);
    const Stored result{c, m, n, ldc};
    if (m < 0 || n < 0 || k < 0 || !alpha || !beta || !left.hasValidLeading() || !right.hasValidLeading() ||
        !result.hasValidLeading())
        return CUBLAS_STATUS_INVALID_VALUE;
    if (m == 0 || n == 0)
        return CUBLAS_STATUS_SUCCESS;
    const bool lostWorkspace = handle->workspace && !standin::isDeviceRange(handle->workspace, 1);
    if (!left.isOnDevice() || !right.isOnDevice() || !result.isOnDevice() || lostWorkspace || c == a ||
        c == b)
        return CUBLAS_STATUS_EXECUTION_FAILED;

    // The scalars are read at once, as in the host pointer mode. With beta 0, C may hold anything.
    const auto multiply = [=, scale = *alpha, keep = *beta] {
        for (std::size_t column = 0; std::cmp_less(column, n); ++column) {
            for (std::size_t row = 0; std::cmp_less(row, m); ++row) {
                float sum = 0;
                for (int i = 0; i < k; ++i)
                    sum += left.at(opA, row, i) * right.at(opB, i, column);
                float& entry = c[row + column * ldc];
                entry = scale * sum + (keep == 0 ? 0 : keep * entry);
            }
        }
    };
    return standin::enqueueAccess({a, b, c}, multiply, handle->stream) == cudaSuccess
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_EXECUTION_FAILED;
}
// NOLINTEND(readability-non-const-parameter)

const astarscope::cuda::CublasFunctions* astarscope::cuda::cublas()
{
    static const CublasFunctions functions{cublasCreate, cublasDestroy, cublasSetStream, cublasSetWorkspace,
                                           cublasSgemm};
    return standin::profile().hasCublas ? &functions : nullptr;
}
