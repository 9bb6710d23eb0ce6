// The published Unet, which is segmentation_models_pytorch's on VGG-16 with batch norm, at a depth of 4.

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"
#include "core/networks/layers/max_pooling.h"
#include "core/networks/layers/merging.h"

#include <algorithm>

namespace astarscope {
namespace {

constexpr std::array layersOfLevel{2, 2, 3, 3, 3};
const std::vector<int> publishedWidths{64, 128, 256, 512, 512};

/// Returns the last layer of each level. The names count the ReLUs and the pools too.
std::vector<int> addWayDown(Graph& graph, const std::vector<int>& widths)
{
    std::vector<int> lastLayers;
    int x = graph.source;
    for (int level = 0, module = 0; level < std::ssize(widths); ++level, ++module) {
        if (level > 0)
            x = graph.add(std::make_unique<MaxPool>(), {x});
        for (int index = 0; index < layersOfLevel.at(level); ++index, module += 3) {
            x = graph.addLayer(x, {.name = concat("model.encoder.features.", module),
                                   .channels = widths[level],
                                   .norm = Norm::Batch,
                                   .normName = concat("model.encoder.features.", module + 1)});
        }
        lastLayers.push_back(static_cast<int>(graph.layers.size()) - 1);
    }
    return lastLayers;
}

void build(Graph& graph, const std::vector<int>& widths)
{
    if (widths.size() != layersOfLevel.size() || std::ranges::min(widths) < 2)
        throw InputError("a vgg-unet has five levels, of at least two channels");
    const auto addBlock = [&](int x, const std::string& name, int width) {
        return graph.addLayer(x, {.name = concat("model.decoder.", name, ".0"),
                                  .channels = width,
                                  .norm = Norm::Batch,
                                  .normName = concat("model.decoder.", name, ".1"),
                                  .hasBias = false});
    };
    const std::vector<int> skips = addWayDown(graph, widths);
    int x =
        addBlock(addBlock(graph.layerValues.back(), "center.0", widths.back()), "center.1", widths.back());
    for (int level = 3; level >= 0; --level) {
        const std::string name = concat("blocks.", 3 - level, ".conv");
        x = graph.add(std::make_unique<Merge>(level > 0), {x, graph.layerValues[skips[level]]});
        x = addBlock(x, name + "1", widths[level] / 2);
        x = addBlock(x, name + "2", widths[level] / 2);
    }
    graph.outputs = {graph.addLayer(x, {"model.segmentation_head.0", 1, 3, Activation::Sigmoid})};
}

std::vector<int> recognise(const NamedTensors& tensors)
{
    return tensors.contains("model.encoder.features.0.weight") ? publishedWidths : std::vector<int>();
}

} // namespace

template <>
EncoderPlan planOf<EncoderKind::VggUnet>()
{
    return {publishedWidths, build, recognise};
}

} // namespace astarscope
