#pragma once

/// Compiles a function once for each vector width, and picks among them when the program starts.
/// The thread sanitizer cannot run that early, and clang before 15 mishandles the attribute.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define ASTARSCOPE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define ASTARSCOPE_VECTORISED
#endif
