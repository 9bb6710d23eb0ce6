#include "app/python/binding/engine/passes.h"

#include "app/python/binding/engine/heap_trimmer.h"
#include "app/python/binding/engine/python_allocator.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/device/devices.h"
#include "core/search/backward_pass.h"

#include <bit>
#include <map>

namespace astarscope::python {
namespace {

namespace nb = nanobind;

/// Gives the engine an array's memory only if it is on the costs' device and has the shape that they imply.
class BatchShape {
public:
    explicit BatchShape(const Maps<const float>& cost)
        : m_cost(cost), m_size(checkedGridSize(cost.shape(2), cost.shape(1)))
    {
    }

    GridSize size() const { return m_size; }
    std::size_t maps() const { return m_cost.shape(0); }

    template <class T>
    T* cellsOf(const Maps<T>& array, std::string_view name) const
    {
        return dataOf(array, name, array.shape(1) == m_cost.shape(1) && array.shape(2) == m_cost.shape(2));
    }

    const float* heuristicOf(const std::optional<Maps<const float>>& heuristic) const
    {
        return heuristic ? cellsOf(*heuristic, "heuristic") : nullptr;
    }

    SearchLog arraysOf(const Log& log, const SearchOptions& options) const
    {
        const auto& [states, order, relaxed] = log;
        const std::size_t steps = SearchLog::mostSteps(m_size, options);
        return {dataOf(states, "states", states.shape(1) == SearchLog::stateWords()),
                dataOf(order, "order", order.shape(1) == steps),
                dataOf(relaxed, "relaxed", relaxed.shape(1) == steps)};
    }

    std::vector<Endpoints> endpointsOf(const std::vector<XY>& starts, const std::vector<XY>& goals) const
    {
        if (starts.size() != maps() || goals.size() != maps())
            throw InputError("each map needs one start and one goal");
        std::vector<Endpoints> endpoints(maps());
        for (std::size_t map = 0; map < maps(); ++map)
            endpoints[map] = {{starts[map][0], starts[map][1]}, {goals[map][0], goals[map][1]}};
        return endpoints;
    }

private:
    template <class Array>
    typename Array::Scalar* dataOf(const Array& array, std::string_view name, bool eachMapFits) const
    {
        if (array.device_type() != m_cost.device_type() || array.device_id() != m_cost.device_id())
            throw InputError(concat(name, " is not on the device of the costs"));
        if (array.shape(0) != maps() || !eachMapFits)
            throw InputError(concat(name, " does not have the shape that the costs need"));
        return array.data();
    }

    const Maps<const float>& m_cost;
    GridSize m_size;
};

bool isOnHost(const Maps<const float>& array)
{
    return array.device_type() == nb::device::cpu::value;
}

std::shared_ptr<Device> deviceOf(const Maps<const float>& array, const Context& context)
{
    // Threads that outlived the call would be missing in a forked child, such as a data loader's worker.
    if (isOnHost(array))
        return openCpu(context.threads > 0 ? std::optional(context.threads) : std::nullopt);
    if (array.device_type() != nb::device::cuda::value)
        throw InputError("the arrays must be on the CPU or on a CUDA device");

    // Opening a GPU is slow, and a Device serves one thread at a time.
    thread_local std::map<std::pair<int, std::uintptr_t>, std::shared_ptr<Device>> gpus;
    std::shared_ptr<Device>& gpu = gpus[{array.device_id(), context.stream}];
    if (!gpu)
        gpu = openGpu(array.device_id(), std::bit_cast<CudaStream>(context.stream));
    return gpu;
}

} // namespace

Endings forward(const Context& context, const SearchOptions& options, const Maps<const float>& cost,
                const Maps<const std::uint8_t>& passable, const std::vector<XY>& starts,
                const std::vector<XY>& goals, const Log& log, const Maps<std::uint8_t>& histories,
                const Maps<std::uint8_t>& paths, const std::optional<Maps<const float>>& heuristic)
{
    const nb::gil_scoped_release withoutGil;
    const BatchShape batch(cost);
    const std::shared_ptr<Device> device = deviceOf(cost, context);
    const HeapTrimmer trimmer(isOnHost(cost) ? cost.size() : 0);
    PythonAllocator allocator(context.allocate);

    const Problems problems{batch.size(), batch.endpointsOf(starts, goals),
                            batch.cellsOf(passable, "passable"), cost.data(), batch.heuristicOf(heuristic)};
    Search search(*device, allocator, problems, options, batch.arraysOf(log, options));
    search.finish();
    search.writeHistories(batch.cellsOf(histories, "histories"));
    search.writePaths(batch.cellsOf(paths, "paths"));

    Endings endings;
    for (int map = 0; map < std::ssize(starts); ++map) {
        endings.first.push_back(nameOf(search.status(map)));
        endings.second.push_back(search.steps(map));
    }
    return endings;
}

void backward(const Context& context, const SearchOptions& options, const Maps<const float>& cost,
              const Log& log, const Maps<const float>& upstream, const Maps<float>& gradient,
              const std::optional<Maps<const float>>& heuristic)
{
    const nb::gil_scoped_release withoutGil;
    const BatchShape batch(cost);
    const std::shared_ptr<Device> device = deviceOf(cost, context);
    const HeapTrimmer trimmer(isOnHost(cost) ? cost.size() : 0);
    PythonAllocator allocator(context.allocate);

    SavedSearch saved(*device, allocator, batch.size(), batch.maps(), cost.data(), options,
                      batch.arraysOf(log, options), batch.heuristicOf(heuristic));
    BackwardPass(saved, batch.cellsOf(upstream, "upstream"), batch.cellsOf(gradient, "gradient")).finish();
}

} // namespace astarscope::python
