#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"

namespace astarscope {
namespace {

/// The names are those of PyTorch's Sequential, with a convolution, a batch norm and a ReLU in turn.
void build(Graph& graph, const std::vector<int>& widths)
{
    int x = 0;
    for (std::size_t index = 0; index <= widths.size(); ++index) {
        const bool isHead = index == widths.size();
        x = graph.addLayer(x, {.name = concat("model.", 3 * index),
                               .channels = isHead ? 1 : widths[index],
                               .activation = isHead ? Activation::Sigmoid : Activation::Relu,
                               .norm = Norm::Batch,
                               .normName = concat("model.", 3 * index + 1)});
    }
    graph.outputs = {x};
}

std::vector<int> recognise(const NamedTensors& tensors)
{
    std::vector<int> widths;
    while (widths.size() < 4 && tensors.contains(concat("model.", 3 * widths.size() + 3, ".weight")))
        widths.push_back(32 << widths.size());
    return widths;
}

} // namespace

template <>
EncoderPlan planOf<EncoderKind::Cnn>()
{
    return {{32, 64, 128, 256}, build, recognise};
}

Model Model::cnn(std::uint64_t seed, int depth)
{
    std::vector<int> widths = planOf<EncoderKind::Cnn>().usualWidths;
    if (depth < 1 || depth > std::ssize(widths))
        throw InputError(concat("a cnn's depth is from 1 to ", widths.size(), ", not ", depth));
    widths.resize(depth);
    return {{EncoderKind::Cnn, widths}, seed};
}

} // namespace astarscope
