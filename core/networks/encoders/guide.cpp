// The guide's network. It sees only walls, block by block, and corrects the lengths of the coarse graph.

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"
#include "core/networks/layers/addition.h"
#include "core/networks/layers/space_to_depth.h"
#include "core/planners/guide/blocks.h"

namespace astarscope {
namespace {

/// The last width is that of the ramps' hidden layer, and the others are those of the 3x3 layers.
void build(Graph& graph, const std::vector<int>& widths)
{
    if (widths.size() < 2 || !std::equal(widths.begin(), widths.end() - 2, widths.begin() + 1))
        throw InputError("a guide has at least two widths, and all but the last are equal");
    int x = graph.add(std::make_unique<SpaceToDepth>(blockSide), {0});
    x = graph.addLayer(x, {.name = "blocks.0", .channels = widths.front()});
    for (std::size_t index = 1; index + 1 < widths.size(); ++index) {
        const int residual = graph.addLayer(x, {.name = concat("blocks.", index), .channels = widths[index]});
        x = graph.add(std::make_unique<Add>(), {x, residual});
    }

    // The heads start at zero, and so with the straight lengths.
    const auto addHead = [&](int input, const std::string& name, int channels) {
        return graph.addLayer(input, {.name = name,
                                      .channels = channels,
                                      .side = 1,
                                      .activation = Activation::None,
                                      .startsAtZero = true});
    };
    const int hidden = graph.addLayer(x, {.name = "hidden", .channels = widths.back(), .side = 1});
    graph.outputs = {addHead(hidden, "edges", edgesOfBlock), addHead(hidden, "ramps", rampsOfBlock)};
}

/// Only a file that states its architecture says which moves a guide is for.
std::vector<int> recognise(const NamedTensors& /*tensors*/)
{
    return {};
}

} // namespace

template <>
EncoderPlan planOf<EncoderKind::Guide>()
{
    return {{32, 32, 32, 64}, build, recognise};
}

} // namespace astarscope
