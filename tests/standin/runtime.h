#pragma once

#include <cuda_runtime.h>

#include "tests/standin/standin.h"

// What the stand-in's cuBLAS needs of its runtime.

namespace standin {

bool isDeviceRange(const void* start, std::size_t bytes);

/// Queues host code that may touch the allocations that `pointers` point into.
cudaError_t enqueueAccess(const std::vector<const void*>& pointers, std::function<void()> work,
                          cudaStream_t stream);

Profile profile();

} // namespace standin
