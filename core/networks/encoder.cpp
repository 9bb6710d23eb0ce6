#include "core/networks/encoder.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/networks/graph_pass.h"
#include "core/search/validation.h"

namespace astarscope {

EncoderPass::EncoderPass() = default;
EncoderPass::EncoderPass(EncoderPass&&) noexcept = default;
EncoderPass& EncoderPass::operator=(EncoderPass&&) noexcept = default;
EncoderPass::~EncoderPass() = default;

const float* EncoderPass::output(std::size_t index) const
{
    return m_pass->valuesOf(m_pass->graph().outputs.at(index));
}

const float* EncoderPass::outputOf(std::size_t layer) const
{
    return m_pass->valuesOf(m_pass->graph().layerValues.at(layer));
}

GridSize EncoderPass::sizeOf(std::size_t layer) const
{
    const TensorShape& shape = m_pass->shapeOf(m_pass->graph().layerValues.at(layer));
    return {shape.width, shape.height};
}

Encoder::Encoder(Device& device, Allocator& allocator, Model model)
    : Encoder(device, allocator, std::move(model), makeNetworkKernels(device))
{
}

Encoder::Encoder(Device& device, Allocator& allocator, Model model, std::unique_ptr<NetworkKernels> kernels)
    : m_device(device),
      m_allocator(allocator),
      m_model(std::move(model)),
      m_kernels(std::move(kernels)),
      m_parameters(toDevice(device, allocator, m_model.parameters, Owner::Parameters)),
      m_statistics(toDevice(device, allocator, m_model.statistics, Owner::Parameters))
{
}

Encoder::~Encoder() = default;

EncoderPass Encoder::forward(const Problems& problems, EncoderMode mode, Owner owner) const
{
    checkProblems(problems);
    const Architecture& wanted = architecture();
    if (!wanted.input() || wanted.takesPictures() != (problems.pictures != nullptr))
        throw InputError(concat("the model takes ", counted(wanted.inputs, "channel"),
                                wanted.takesPictures() ? " of a picture" : " of a map",
                                ", which these problems do not have"));
    const GridSize size = checkedGridSize(std::int64_t{problems.size.width} * wanted.tile,
                                          std::int64_t{problems.size.height} * wanted.tile);
    const TensorShape shape{static_cast<int>(problems.endpoints.size()), size.height, size.width,
                            wanted.inputs};
    Buffer<float> input(m_allocator, shape.values(), owner);
    {
        static_assert(sizeof(Endpoints) == 2 * sizeof(Point));
        const auto ends = Workspace(m_allocator).take<Point>(2 * problems.endpoints.size());
        m_device.upload(ends.data(), problems.endpoints.data(),
                        problems.endpoints.size() * sizeof(Endpoints));
        m_kernels->forEachValue(
            shape, BuildInput{problems.passable, problems.pictures, wanted.tile, ends.data(), input.data()});
    }
    const GraphPass::Context context{m_model.graph(),     m_device,           m_allocator, *m_kernels,
                                     m_parameters.data(), m_statistics.data()};
    EncoderPass pass;
    pass.m_pass = std::make_unique<GraphPass>(context, std::move(input), shape, mode, owner);
    return pass;
}

void Encoder::backward(EncoderPass& pass, const float* byCost, float* byParameters, float* byInput,
                       AfterBackward after) const
{
    backward(pass, std::span(&byCost, 1), byParameters, byInput, after);
}

void Encoder::backward(EncoderPass& pass, std::span<const float* const> byOutputs, float* byParameters,
                       float* byInput, AfterBackward after) const
{
    if (!pass.m_pass || byOutputs.size() != m_model.graph()->outputs.size())
        throw std::logic_error("backward() takes a forward pass, and a derivative by each of its outputs");
    pass.m_pass->backward(byOutputs, byParameters, byInput, after);
}

void Encoder::updateStatistics(const EncoderPass& pass)
{
    if (!pass.m_pass)
        throw std::logic_error("only a training pass has batch statistics");
    pass.m_pass->updateStatistics();
}

Model Encoder::model() const
{
    Model model = m_model;
    model.parameters = toHost(m_device, m_parameters);
    model.statistics = toHost(m_device, m_statistics);
    return model;
}

} // namespace astarscope
