#include "core/networks/graph_pass.h"

#include <stdexcept>

namespace astarscope {

GraphPass::GraphPass(Context context, Buffer<float> input, const TensorShape& shape, EncoderMode mode,
                     Owner owner)
    : m_context(std::move(context)),
      m_mode(mode),
      m_owner(owner),
      m_values(graph().values.size()),
      m_isSpent(mode == EncoderMode::Inference)
{
    const auto count = static_cast<int>(m_values.size());
    m_values.front() = {.shape = shape, .values = std::move(input)};
    for (int value = 1; value < count; ++value) {
        std::vector<TensorShape> shapes;
        for (const int source : graph().values[value].inputs) {
            shapes.push_back(m_values[source].shape);
            m_values[source].lastUse = value;
        }
        m_values[value].shape = graph().values[value].node->shapeFrom(shapes);
    }
    for (const int output : graph().outputs)
        m_values[output].lastUse = count;

    for (int value = 1; value < count; ++value) {
        make(value);
        for (const int source : graph().values[value].inputs) {
            const bool isCheap = source > 0 && graph().values[source].node->isCheap();
            if (m_values[source].lastUse == value && (m_isSpent || isCheap))
                m_values[source].values = {};
        }
    }
}

void GraphPass::backward(std::span<const float* const> byOutputs, float* byParameters, float* byInput,
                         AfterBackward after)
{
    if (m_isSpent)
        throw std::logic_error("this pass was for inference, or has been through backward() already");
    m_byParameters = byParameters;
    m_wantsByInput = byInput != nullptr;
    for (Value& value : m_values) // An earlier attempt may have run out of memory.
        value.gradient = {};
    for (std::size_t index = 0; index < graph().outputs.size(); ++index) {
        Buffer<float>& gradient = m_values[graph().outputs[index]].gradient;
        gradient = allocate(graph().outputs[index]);
        m_context.device.copy(gradient.data(), byOutputs[index], gradient.bytes());
    }
    m_isSpent = after == AfterBackward::Release;
    for (auto value = static_cast<int>(m_values.size()) - 1; value >= 0; --value) {
        if (value > 0) {
            NodePass pass(*this, value);
            graph().values[value].node->backward(pass);
        } else if (byInput) {
            m_context.device.copy(byInput, m_values[0].gradient.data(), m_values[0].gradient.bytes());
        }
        for (const int source : graph().values[value].inputs)
            gatherShare(source);
        m_values[value].gradient = {};
        if (m_isSpent && m_values[value].lastUse < std::ssize(m_values))
            m_values[value].values = {};
    }
}

void GraphPass::updateStatistics()
{
    if (m_mode != EncoderMode::Training)
        throw std::logic_error("only a training pass has batch statistics");
    for (int value = 1; value < std::ssize(m_values); ++value) {
        NodePass pass(*this, value);
        graph().values[value].node->updateStatistics(pass);
    }
}

Buffer<float> GraphPass::allocate(int value) const
{
    const bool isCheap = value > 0 && graph().values[value].node->isCheap();
    return {m_context.allocator, m_values[value].shape.values(), isCheap ? Owner::Workspace : m_owner};
}

void GraphPass::make(int value)
{
    NodePass pass(*this, value);
    graph().values[value].node->forward(pass);
}

void GraphPass::gatherShare(int value)
{
    Buffer<float> share = std::move(m_values[value].share);
    Buffer<float>& gradient = m_values[value].gradient;
    if (!gradient.data())
        gradient = std::move(share);
    else if (share.data())
        m_context.kernels.forEachValue(m_values[value].shape, AddScaled{share.data(), 1, gradient.data()});
}

NodePass::NodePass(GraphPass& pass, int value)
    : kernels(pass.m_context.kernels),
      workspace(pass.m_context.allocator),
      shape(pass.shapeOf(value)),
      isTraining(pass.m_mode == EncoderMode::Training),
      parameters(pass.m_context.parameters),
      statistics(pass.m_context.statistics),
      byParameters(pass.m_byParameters),
      m_pass(pass),
      m_value(value)
{
}

TensorShape NodePass::inputShape(int input) const
{
    return m_pass.shapeOf(m_pass.graph().values[m_value].inputs.at(input));
}

std::shared_ptr<const float> NodePass::input(int input) const
{
    const int source = m_pass.graph().values[m_value].inputs.at(input);
    if (m_pass.valuesOf(source))
        return {std::shared_ptr<void>(), m_pass.valuesOf(source)};
    m_pass.make(source);
    const auto remade = std::make_shared<Buffer<float>>(std::move(m_pass.m_values[source].values));
    return {remade, remade->data()};
}

float* NodePass::output(bool inPlace) const
{
    GraphPass::Value& source = m_pass.m_values[m_pass.graph().values[m_value].inputs.front()];
    const bool isFree = inPlace && m_pass.m_mode == EncoderMode::Inference && source.lastUse == m_value;
    return (m_pass.m_values[m_value].values = isFree ? std::move(source.values) : m_pass.allocate(m_value))
        .data();
}

float* NodePass::state(std::size_t count) const
{
    Buffer<float>& state = m_pass.m_values[m_value].state;
    if (!state.data())
        state = {m_pass.m_context.allocator, count, m_pass.m_owner};
    return state.data();
}

float* NodePass::byOutput() const
{
    return m_pass.m_values[m_value].gradient.data();
}

float* NodePass::byInput(int input) const
{
    const int source = m_pass.graph().values[m_value].inputs.at(input);
    if (source == 0 && !m_pass.m_wantsByInput)
        return nullptr;
    return (m_pass.m_values[source].share = m_pass.allocate(source)).data();
}

float* NodePass::byInputSoFar(int input) const
{
    const int source = m_pass.graph().values[m_value].inputs.at(input);
    if (float* const gradient = m_pass.m_values[source].gradient.data())
        return gradient;
    float* const zeros = byInput(input);
    m_pass.m_context.device.fill(zeros, 0, m_pass.m_values[source].share.bytes());
    return zeros;
}

void NodePass::passGradientOn() const
{
    m_pass.m_values[m_pass.graph().values[m_value].inputs.front()].share =
        std::move(m_pass.m_values[m_value].gradient);
}

} // namespace astarscope
