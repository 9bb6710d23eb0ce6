#pragma once

/// Marks a function that is compiled for the host and, under nvcc, for the GPU too.
/// Headers that use it stay C++17.
#ifdef __CUDACC__
#define ASTARSCOPE_SHARED __host__ __device__ __forceinline__
#else
#define ASTARSCOPE_SHARED __attribute__((always_inline)) inline
#endif

// Before a loop, for the GPU. A thread's arrays stay in registers only if the loops over them are unrolled,
// whereas unrolling a loop of one or two turns only adds the code that finds out how many there are.
#ifdef __CUDA_ARCH__
#define ASTARSCOPE_UNROLL _Pragma("unroll")
#define ASTARSCOPE_KEEP_LOOP _Pragma("unroll 1")
#else
#define ASTARSCOPE_UNROLL
#define ASTARSCOPE_KEEP_LOOP
#endif
