#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"
#include "core/networks/layers/merging.h"

namespace astarscope {
namespace {

void build(Graph& graph, const std::vector<int>& widths)
{
    const auto addPair = [&](int x, const std::string& name, int width) {
        if (width % normGroups != 0)
            throw InputError(concat("a unet's channels come in multiples of ", normGroups));
        for (const int index : {0, 1}) {
            x = graph.addLayer(x, {.name = concat(name, ".conv", index),
                                   .channels = width,
                                   .norm = Norm::Group,
                                   .normName = concat(name, ".norm", index),
                                   .hasBias = false});
        }
        return x;
    };
    const auto levels = static_cast<int>(widths.size());
    int x = addPair(graph.source, "down.0", widths.front());
    for (int level = 1; level < levels; ++level)
        x = addPair(graph.add(std::make_unique<AveragePool>(), {x}), concat("down.", level), widths[level]);
    for (int level = levels - 2; level >= 0; --level) {
        const int skip = 2 * level + 1;
        x = addPair(graph.add(std::make_unique<Merge>(), {x, graph.layerValues[skip]}), concat("up.", level),
                    widths[level]);
    }
    graph.outputs = {graph.addLayer(x, {.name = "head", .channels = 1, .activation = Activation::Sigmoid})};
}

std::vector<int> recognise(const NamedTensors& tensors)
{
    std::vector<int> widths;
    for (auto found = tensors.find("down.0.conv0.weight");
         found != tensors.end() && !found->second.shape.empty();
         found = tensors.find(concat("down.", widths.size(), ".conv0.weight")))
        widths.push_back(static_cast<int>(std::min<std::int64_t>(found->second.shape.front(), 1 << 20)));
    return widths;
}

} // namespace

template <>
EncoderPlan planOf<EncoderKind::Unet>()
{
    return {{8, 12, 16, 32, 48, 64}, build, recognise};
}

} // namespace astarscope
