#include "tests/benchmarks/baselines.h"

#include "core/formats/arrays/npz.h"
#include "core/storage/output_file.h"
#include "tests/benchmarks/process.h"
#include "tests/benchmarks/table.h"

#include <cstdlib>
#include <sstream>

namespace astarscope::bench {
namespace {

const char* python()
{
    return std::getenv("ASTARSCOPE_BENCH_PYTHON");
}

template <class T>
NpyArray mapsOf(const HostBatch& batch, const std::vector<T>& values)
{
    return {{std::ssize(batch.endpoints), 1, batch.size.height, batch.size.width}, values};
}

Cost runBaseline(const std::string& name, const HostBatch& batch, NpzArrays arrays)
{
    if (!python())
        return {};
    std::vector<std::uint8_t> starts(batch.passable.size());
    std::vector<std::uint8_t> goals(batch.passable.size());
    for (std::size_t map = 0; map < batch.endpoints.size(); ++map) {
        starts[map * batch.size.cells() + batch.size.indexOf(batch.endpoints[map].start)] = 1;
        goals[map * batch.size.cells() + batch.size.indexOf(batch.endpoints[map].goal)] = 1;
    }
    arrays.insert({{"start", mapsOf(batch, starts)},
                   {"goal", mapsOf(batch, goals)},
                   {"passable", mapsOf(batch, batch.passable)}});
    const ScratchFile file(".npz");
    writeFile(file.path, encodeNpz(arrays));

    Cost cost;
    std::istringstream(
        outputOf({python(), ASTARSCOPE_SOURCE_DIR "/tests/python/baselines.py", name, file.path})) >>
        cost.seconds >> cost.peakBytes;
    return cost;
}

} // namespace

Cost denseSearchInPyTorch(const HostBatch& batch, std::int32_t maxSteps, const Solution& expected)
{
    return runBaseline(
        "search", batch,
        {{"cost", mapsOf(batch, batch.cost.empty() ? std::vector(batch.passable.size(), 1.0F) : batch.cost)},
         {"upstream", mapsOf(batch, batch.upstream)},
         {"max_steps", NpyArray({1}, std::vector{maxSteps})},
         {"expected", mapsOf(batch, expected.gradient)}});
}

Cost encoderInPyTorch(const Model& model, const HostBatch& batch, const std::vector<float>& expectedCosts)
{
    NpzArrays arrays{{"upstream", mapsOf(batch, batch.upstream)}, {"expected", mapsOf(batch, expectedCosts)}};
    for (const auto& [name, tensor] : model.tensors())
        arrays.emplace(name, NpyArray(tensor.shape, tensor.values));
    return runBaseline(std::string(nameOf(model.kind())), batch, std::move(arrays));
}

Cost floodInPyastar2d(const HostBatch& batch)
{
    return runBaseline("flood", batch, {});
}

double secondsToImportPyTorch()
{
    return python() ? medianSeconds([] { outputOf({python(), "-c", "import torch"}); }) : 0;
}

} // namespace astarscope::bench
