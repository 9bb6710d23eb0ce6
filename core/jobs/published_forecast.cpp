#include "core/jobs/published_forecast.h"

#include "core/jobs/largest_fit.h"
#include "core/jobs/memory_growth.h"
#include "core/networks/graph.h"
#include "core/networks/layers/max_pooling.h"

#include <algorithm>

namespace astarscope {
namespace {

// The counts are of float tensors with a value for each map and cell, as tracing that code finds them.

/// Autograd saves the exponentials, the open list, the softmax's numerator, and the history before its clamp.
constexpr std::int64_t savedEachStep = 4;
/// The batch itself, the loop's own variables, and its temporaries.
constexpr std::int64_t heldThroughout = 27;

constexpr std::int64_t floatBytes = sizeof(float);

struct Tensors {
    std::vector<std::int64_t> fixed;
    std::int64_t map = 0;
    /// The derivatives by the input and the output of the widest layer, once the steps have been freed.
    std::vector<std::int64_t> ofEncoderBackward;
};

/// Autograd saves the output of every convolution, activation, pooling and concatenation.
void addEncoder(const PublishedJob& job, Tensors& tensors)
{
    const Graph& graph = *job.encoder->graph();
    const int tile = job.encoder->architecture().tile;
    std::vector<TensorShape> shapes;
    std::int64_t largest = 0;
    for (const Graph::Value& value : graph.values) {
        std::vector<TensorShape> inputs(value.inputs.size());
        std::ranges::transform(value.inputs, inputs.begin(), [&](int input) { return shapes[input]; });
        shapes.push_back(value.node
                             ? value.node->shapeFrom(inputs)
                             : TensorShape{1, job.size.height * tile, job.size.width * tile, value.channels});
        const std::int64_t bytes = job.maps * floatBytes * static_cast<std::int64_t>(shapes.back().values());
        tensors.fixed.push_back(bytes);
        if (dynamic_cast<const MaxPool*>(value.node.get())) // Its indices have 64 bits.
            tensors.fixed.push_back(2 * bytes);
        largest = std::max(largest, bytes);
    }
    tensors.ofEncoderBackward = {largest, largest};

    const int copies = !job.optimiser                         ? 2
                       : job.optimiser == OptimiserKind::Adam ? 4
                                                              : 3; // With the gradient.
    for (const Slot& slot : graph.stateDict)
        tensors.fixed.insert(tensors.fixed.end(), slot.isStatistic ? 1 : copies, slot.size * floatBytes);
}

PublishedForecast project(const PublishedJob& job, std::int64_t budget)
{
    Tensors tensors{.map = job.maps * job.size.cells() * floatBytes};
    if (job.encoder)
        addEncoder(job, tensors);
    tensors.fixed.insert(tensors.fixed.end(), heldThroughout, tensors.map);
    const MemoryGrowth search(tensors.fixed, tensors.map);
    tensors.fixed.insert(tensors.fixed.end(), tensors.ofEncoderBackward.begin(),
                         tensors.ofEncoderBackward.end());
    const MemoryGrowth backward(tensors.fixed, 0);

    PublishedForecast result{
        .steps = job.steps, .fixedBytes = search.fixedBytes(), .bytesPerStep = savedEachStep * tensors.map};
    result.peakAllocatedBytes =
        std::max(search.fixedBytes() + job.steps * result.bytesPerStep, backward.fixedBytes());
    result.reservedBytes =
        std::max(search.reservedAfter(savedEachStep * job.steps), backward.reservedAfter(0));
    if (const std::int64_t step = (search.firstBlockPast(budget) + savedEachStep - 1) / savedEachStep;
        step <= job.steps)
        result.oomStep = static_cast<std::int32_t>(step);
    else if (result.reservedBytes > budget)
        result.oomStep = 0;
    return result;
}

} // namespace

PublishedForecast forecastPublished(PublishedJob job, std::int64_t budget)
{
    PublishedForecast result = project(job, budget);
    result.largestBatch = largestFit([&](std::int64_t maps) {
        job.maps = maps;
        return !project(job, budget).oomStep;
    });
    return result;
}

std::int64_t publishedBytesPerStep(GridSize size)
{
    return savedEachStep * floatBytes * size.cells();
}

} // namespace astarscope
