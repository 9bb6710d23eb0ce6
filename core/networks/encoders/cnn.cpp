// The published CNN, and CNNDownSize, which pools after each layer.

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"
#include "core/networks/layers/max_pooling.h"

#include <bit>

namespace astarscope {
namespace {

constexpr int deepest = 4;

std::vector<int> widthsOfDepth(int depth)
{
    std::vector<int> widths{32, 64, 128, 256};
    widths.resize(depth);
    return widths;
}

/// The names are those of PyTorch's Sequential, with a convolution, a batch norm, a ReLU and any pool in
/// turn.
template <bool Pools>
std::string nameInSequence(std::size_t layer, int module = 0)
{
    return concat("model.", (Pools ? 4 : 3) * layer + module);
}

template <bool Pools>
void build(Graph& graph, const std::vector<int>& widths)
{
    int x = graph.source;
    for (std::size_t index = 0; index <= widths.size(); ++index) {
        const bool isHead = index == widths.size();
        x = graph.addLayer(x, {.name = nameInSequence<Pools>(index),
                               .channels = isHead ? 1 : widths[index],
                               .activation = isHead ? Activation::Sigmoid : Activation::Relu,
                               .norm = Norm::Batch,
                               .normName = nameInSequence<Pools>(index, 1)});
        if (Pools && !isHead)
            x = graph.add(std::make_unique<MaxPool>(), {x});
    }
    graph.outputs = {x};
}

template <bool Pools>
std::vector<int> recognise(const NamedTensors& tensors)
{
    int depth = 0;
    while (depth < deepest && tensors.contains(nameInSequence<Pools>(depth + 1) + ".weight"))
        ++depth;
    return widthsOfDepth(depth);
}

/// Each level halves the picture.
void fitDepthToTile(Architecture& architecture)
{
    const auto tile = static_cast<unsigned>(architecture.tile);
    if (architecture.widths.empty() && std::has_single_bit(tile) && tile <= 1 << deepest)
        architecture.widths = widthsOfDepth(std::countr_zero(tile));
    if (architecture.widths.empty() || architecture.widths.size() > deepest)
        throw InputError(
            concat("a cnn-down takes pictures with 2, 4, 8 or 16 pixels across a cell, not ", tile));
    architecture.tile = 1 << architecture.widths.size();
}

} // namespace

template <>
EncoderPlan planOf<EncoderKind::Cnn>()
{
    return {widthsOfDepth(deepest), build<false>, recognise<false>};
}

template <>
EncoderPlan planOf<EncoderKind::CnnDown>()
{
    return {{}, build<true>, recognise<true>, fitDepthToTile};
}

} // namespace astarscope
