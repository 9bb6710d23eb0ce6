#include "core/networks/graph.h"

#include "core/networks/layers/convolution.h"
#include "core/networks/layers/normalisation.h"

namespace astarscope {
namespace {

std::unique_ptr<Node> normalisationOf(const Layer& layer, Activation activation)
{
    if (activation == Activation::Relu)
        return std::make_unique<Normalise<Activation::Relu>>(layer);
    if (activation == Activation::Sigmoid)
        return std::make_unique<Normalise<Activation::Sigmoid>>(layer);
    return std::make_unique<Normalise<Activation::None>>(layer);
}

} // namespace

int Graph::add(std::unique_ptr<const Node> node, std::vector<int> inputs)
{
    std::vector<TensorShape> shapes(inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index)
        shapes[index].channels = values.at(inputs[index]).channels;
    const int channels = node->shapeFrom(shapes).channels;
    values.push_back({std::move(node), std::move(inputs), channels});
    return static_cast<int>(values.size()) - 1;
}

std::int64_t Graph::addSlot(Slot slot)
{
    for (const std::int64_t length : slot.shape)
        slot.size *= length;
    for (const Slot& earlier : stateDict)
        slot.offset += earlier.isStatistic == slot.isStatistic ? earlier.size : 0;
    return stateDict.emplace_back(std::move(slot)).offset;
}

int Graph::addLayer(int input, const LayerPlan& plan)
{
    Layer layer{plan.name, values.at(input).channels, plan.channels, plan.norm};
    const std::int64_t channels = plan.channels;
    const int fanIn = plan.startsAtZero ? 0 : plan.side * plan.side * layer.inChannels;
    layer.weight =
        addSlot({plan.name + ".weight", {channels, layer.inChannels, plan.side, plan.side}, 0, fanIn});
    if (plan.hasBias)
        layer.bias = addSlot({plan.name + ".bias", {channels}, 0, fanIn});
    if (plan.norm != Norm::None) {
        layer.scale = addSlot({plan.normName + ".weight", {channels}, 1});
        layer.shift = addSlot({plan.normName + ".bias", {channels}});
    }
    if (plan.norm == Norm::Batch) {
        layer.running =
            addSlot({.name = plan.normName + ".running_mean", .shape = {channels}, .isStatistic = true});
        addSlot(
            {.name = plan.normName + ".running_var", .shape = {channels}, .start = 1, .isStatistic = true});
    }
    layers.push_back(layer);
    const int convolved = add(std::make_unique<Convolve>(plan.channels, plan.side, layer.weight), {input});
    return layerValues.emplace_back(add(normalisationOf(layer, plan.activation), {convolved}));
}

} // namespace astarscope
