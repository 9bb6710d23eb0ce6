#include "core/networks/graph.h"

#include "core/networks/layers/convolution.h"
#include "core/networks/layers/normalisation.h"

namespace astarscope {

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

int Graph::addLayer(int input, Layer layer, const std::string& normalisation, bool endsInSigmoid)
{
    const std::int64_t channels = layer.outChannels;
    layer.inChannels = values.at(input).channels;
    const int fanIn = 9 * layer.inChannels;
    layer.weight = addSlot({layer.name + ".weight", {channels, layer.inChannels, 3, 3}, 0, fanIn});
    if (layer.norm != Norm::Group)
        layer.bias = addSlot({layer.name + ".bias", {channels}, 0, fanIn});
    if (layer.norm != Norm::None) {
        layer.scale = addSlot({normalisation + ".weight", {channels}, 1});
        layer.shift = addSlot({normalisation + ".bias", {channels}});
    }
    if (layer.norm == Norm::Batch) {
        layer.running =
            addSlot({.name = normalisation + ".running_mean", .shape = {channels}, .isStatistic = true});
        addSlot(
            {.name = normalisation + ".running_var", .shape = {channels}, .start = 1, .isStatistic = true});
    }
    layers.push_back(layer);
    const int convolved = add(std::make_unique<Convolve>(layer.outChannels, layer.weight), {input});
    return layerValues.emplace_back(endsInSigmoid
                                        ? add(std::make_unique<Normalise<true>>(layer), {convolved})
                                        : add(std::make_unique<Normalise<false>>(layer), {convolved}));
}

} // namespace astarscope
