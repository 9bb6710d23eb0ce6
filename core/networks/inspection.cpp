#include "core/networks/inspection.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/memory/workspace.h"
#include "core/planners/guide/blocks.h"
#include "core/search/validation.h"

namespace astarscope {
namespace {

Problems firstOf(Problems problems)
{
    checkProblems(problems);
    problems.endpoints.resize(1);
    return problems;
}

Plane channelOf(const std::vector<float>& tensor, GridSize size, int channel)
{
    const std::size_t channels = tensor.size() / size.cells();
    Plane plane{size, std::vector<float>(size.cells())};
    for (std::size_t cell = 0; cell < plane.values.size(); ++cell)
        plane.values[cell] = tensor[cell * channels + channel];
    return plane;
}

/// Adds each of a picture's values, times `weight`, to the cell that it lies in.
void addByCell(const Plane& pixels, float weight, Plane& cells)
{
    const int tile = pixels.size.width / cells.size.width;
    for (std::int32_t pixel = 0; pixel < pixels.size.cells(); ++pixel) {
        const auto [x, y] = pixels.size.pointAt(pixel);
        cells.values[cells.size.indexOf({x / tile, y / tile})] += weight * pixels.values[pixel];
    }
}

/// A guide has no cost for a cell, so this takes the sum of what it adds to the edges of the cell's block.
InputGradient inputGradientOfGuide(const Encoder& guide, EncoderPass& pass, GridSize size, Point cell)
{
    const GridSize blocks = blocksOf(size);
    std::vector<float> ones(std::size_t{edgesOfBlock} * blocks.cells());
    std::fill_n(ones.begin() +
                    std::ptrdiff_t{edgesOfBlock} * blocks.indexOf({cell.x / blockSide, cell.y / blockSide}),
                edgesOfBlock, 1.0F);
    const auto byEdges = toDevice(guide.device(), guide.allocator(), ones, Owner::Workspace);
    const Buffer<float> byRamps(guide.allocator(), std::size_t{rampsOfBlock} * blocks.cells(),
                                Owner::Workspace);
    const Buffer<float> byInput(guide.allocator(), size.cells(), Owner::Workspace);
    guide.device().fill(byRamps.data(), 0, byRamps.bytes());
    guide.backward(pass, std::array<const float*, 2>{byEdges.data(), byRamps.data()}, nullptr,
                   byInput.data());
    return {{size, toHost(guide.device(), byInput)}, {size, std::vector<float>(size.cells())}};
}

} // namespace

Plane activationOf(const Encoder& encoder, const Problems& problems, int layer, int channel)
{
    const std::vector<Layer>& layers = encoder.layers();
    if (layer < 0 || layer >= std::ssize(layers) || channel < 0 || channel >= layers[layer].outChannels)
        throw InputError(concat("the model has no channel ", channel, " in a layer ", layer));
    const EncoderPass pass =
        encoder.forward(firstOf(problems), EncoderMode::Differentiable, Owner::Workspace);
    const GridSize size = pass.sizeOf(layer);
    const std::size_t count = static_cast<std::size_t>(size.cells()) * layers[layer].outChannels;
    Plane plane = channelOf(toHost(encoder.device(), pass.outputOf(layer), count), size, channel);
    if (size.width <= problems.size.width)
        return plane;
    Plane means{problems.size, std::vector<float>(problems.size.cells())};
    addByCell(plane, static_cast<float>(means.size.cells()) / static_cast<float>(size.cells()), means);
    return means;
}

InputGradient inputGradientOf(const Encoder& encoder, const Problems& problems, Point cell)
{
    const GridSize size = problems.size;
    if (!size.contains(cell))
        throw InputError(describeBadEnd("cell", cell, size));
    EncoderPass pass = encoder.forward(firstOf(problems), EncoderMode::Differentiable, Owner::Workspace);
    if (encoder.architecture().kind == EncoderKind::Guide)
        return inputGradientOfGuide(encoder, pass, size, cell);

    Workspace workspace(encoder.allocator());
    const std::size_t cells = size.cells();
    const Scratch<float> byCost = workspace.take<float>(cells);
    const Architecture& architecture = encoder.architecture();
    const GridSize pixels{size.width * architecture.tile, size.height * architecture.tile};
    const std::size_t inputs = static_cast<std::size_t>(pixels.cells()) * architecture.inputs;
    const Scratch<float> byInput = workspace.take<float>(inputs);
    constexpr float one = 1;
    encoder.device().fill(byCost.data(), 0, cells * sizeof(float));
    encoder.device().upload(byCost.data() + size.indexOf(cell), &one, sizeof one);
    encoder.backward(pass, byCost.data(), nullptr, byInput.data());

    const std::vector<float> gradient = toHost(encoder.device(), byInput.data(), inputs);
    InputGradient sums{{size, std::vector<float>(cells)}, {size, std::vector<float>(cells)}};
    for (int channel = 0; channel < architecture.inputs; ++channel) {
        const bool isOfEnds = architecture.inputs % 2 == 0 && channel == architecture.inputs - 1;
        addByCell(channelOf(gradient, pixels, channel), 1, isOfEnds ? sums.byEnds : sums.byPassable);
    }
    return sums;
}

} // namespace astarscope
