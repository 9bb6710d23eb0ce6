// Judges each cell by its own tile of the picture, and by nothing around it.

#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"

namespace astarscope {
namespace {

void build(Graph& graph, const std::vector<int>& widths)
{
    int x = graph.source;
    for (std::size_t index = 0; index < widths.size(); ++index) {
        x = graph.addLayer(x, {.name = concat("layers.", index),
                               .channels = widths[index],
                               .side = 1,
                               .norm = Norm::Batch,
                               .normName = concat("norms.", index),
                               .hasBias = false});
    }
    graph.outputs = {graph.addLayer(x, {"head", 1, 1, Activation::Sigmoid})};
}

} // namespace

template <>
EncoderPlan planOf<EncoderKind::Tiles>()
{
    return {{32, 32}, build, [](const NamedTensors& /*tensors*/) { return std::vector<int>(); }};
}

} // namespace astarscope
