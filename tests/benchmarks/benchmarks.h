#pragma once

#include "tests/benchmarks/table.h"

namespace astarscope::bench {

std::vector<Benchmark> searchBenchmarks();
std::vector<Benchmark> networkBenchmarks();
std::vector<Benchmark> guideBenchmarks();
std::vector<Benchmark> overheadBenchmarks();
std::vector<Benchmark> windowBenchmarks(const std::vector<std::string>& maps);

} // namespace astarscope::bench
