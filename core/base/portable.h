#pragma once

/// Marks a function that is compiled for the host and, under nvcc, for the GPU too.
/// Headers that use it stay C++17.
#ifdef __CUDACC__
#define ASTARSCOPE_SHARED __host__ __device__ __forceinline__
#else
#define ASTARSCOPE_SHARED __attribute__((always_inline)) inline
#endif
