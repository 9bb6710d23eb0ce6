#pragma once

#include "core/networks/encoder.h"
#include "core/networks/graph.h"

namespace astarscope {

/// Takes a tensor through a graph and its gradient back, and holds each value only while it is needed.
class GraphPass {
public:
    /// The outputs can be read for as long as the allocator lasts. A backward pass needs all of it.
    struct Context {
        std::shared_ptr<const Graph> graph;
        Device& device;
        Allocator& allocator;
        NetworkKernels& kernels;
        const float* parameters;
        float* statistics;
    };

    GraphPass(Context context, Buffer<float> input, const TensorShape& shape, EncoderMode mode, Owner owner);

    const Graph& graph() const { return *m_context.graph; }
    const float* valuesOf(int value) const { return m_values.at(value).values.data(); }
    const TensorShape& shapeOf(int value) const { return m_values.at(value).shape; }

    /// As Encoder::backward(). The outputs stay, as the caller may still read them.
    void backward(std::span<const float* const> byOutputs, float* byParameters, float* byInput,
                  AfterBackward after);
    void updateStatistics();

private:
    friend class NodePass;

    struct Value {
        TensorShape shape;
        int lastUse = 0; ///< The last value that is made from it; past them all for an output.
        Buffer<float> values;
        Buffer<float> state;
        Buffer<float> gradient;
        Buffer<float> share; ///< Of the gradient, from the node at hand.
    };

    Buffer<float> allocate(int value) const;
    void make(int value);
    void gatherShare(int value);

    Context m_context;
    EncoderMode m_mode;
    Owner m_owner;
    std::vector<Value> m_values;
    float* m_byParameters = nullptr;
    bool m_wantsByInput = false;
    bool m_isSpent;
};

} // namespace astarscope
