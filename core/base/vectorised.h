#pragma once

/// Compiles a function once for each vector width, and picks among them when the program starts.
/// The thread sanitizer cannot run that early. Only GCC 12 and later can pick among whole levels of x86-64.
#if !defined(__x86_64__) || defined(__SANITIZE_THREAD__) || !__has_attribute(target_clones)
#define ASTARSCOPE_VECTORISED
#elif defined(__clang__) || __GNUC__ < 12
#define ASTARSCOPE_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define ASTARSCOPE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif

/// Clang cannot do that for a template.
#ifdef __clang__
#define ASTARSCOPE_VECTORISED_TEMPLATE
#else
#define ASTARSCOPE_VECTORISED_TEMPLATE ASTARSCOPE_VECTORISED
#endif
