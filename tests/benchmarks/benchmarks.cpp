// Prints the table in docs/reference/benchmarks.md. The first argument picks the groups whose names contain
// it, and any others are maps to open in the window.

#include "tests/benchmarks/benchmarks.h"

#include "core/device/cpu_device.h"
#include "core/device/devices.h"

#include <QApplication>

#include <cstdio>

int main(int argc, char** argv)
try {
    using namespace astarscope;
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const std::string filter = argc > 1 ? argv[1] : "";
    const std::vector<std::string> maps(argv + std::min(argc, 2), argv + argc);

    std::printf("Medians on %s; usable cores: %d. A ratio above 1 favours AstarScope.\n\n",
                openCpu()->info().name.c_str(), usableCores());
    bench::printTableHead();
    for (const auto& group : {bench::searchBenchmarks(), bench::networkBenchmarks(), bench::guideBenchmarks(),
                              bench::overheadBenchmarks(), bench::windowBenchmarks(maps)})
        bench::printRows(group, filter);
} catch (const std::exception& error) {
    std::fprintf(stderr, "benchmarks: %s\n", error.what());
    return 1;
}
