#pragma once

#include "core/memory/workspace.h"
#include "core/networks/kernels.h"
#include "core/networks/model.h"

// A network is a graph of nodes, each a kind of layer from layers/. nvcc reads those too, so they are C++17.

namespace astarscope {

class GraphPass;

/// What a node sees of a pass, forward or backward. All arrays are on the device.
class NodePass {
public:
    NodePass(GraphPass& pass, int value);

    NetworkKernels& kernels;
    Workspace workspace;
    const TensorShape shape; ///< Of the output.
    const bool isTraining;
    const float* const parameters;
    float* const statistics;
    float* const byParameters; ///< Null if it is not wanted.

    TensorShape inputShape(int input = 0) const;
    /// An input that was not kept is made again, and lasts as long as the result.
    std::shared_ptr<const float> input(int input = 0) const;
    /// With no backward pass to come, `inPlace` gives the first input's memory if nothing else needs that.
    float* output(bool inPlace = false) const;
    /// A few values that last as long as the pass. The first call allocates them.
    float* state(std::size_t count) const;

    float* byOutput() const; ///< It may be overwritten.
    /// Where to write the gradient by an input; null if it is not wanted.
    float* byInput(int input = 0) const;
    /// The same, but holding the gradient so far, to be added to.
    float* byInputSoFar(int input = 0) const;
    /// Says that byOutput() has been turned into the gradient by the first input.
    void passGradientOn() const;

private:
    GraphPass& m_pass;
    int m_value;
};

class Node {
public:
    // What it gives to NetworkKernels::forEachValue() and sumRows().
    using Operations = TypeList<>;
    using Terms = TypeList<>;

    Node() = default;
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    virtual ~Node() = default;

    virtual TensorShape shapeFrom(const std::vector<TensorShape>& inputs) const { return inputs.front(); }
    virtual void forward(NodePass& pass) const = 0;
    virtual void backward(NodePass& pass) const = 0;
    virtual void updateStatistics(NodePass& /*pass*/) const {}
    /// Its output is quicker to make again for the backward pass than it is worth keeping.
    virtual bool isCheap() const { return false; }
};

/// A tensor of the state dict, within Model::parameters or Model::statistics.
struct Slot {
    std::string name;
    std::vector<std::int64_t> shape;
    float start = 0;
    int fanIn = 0; ///< If not 0, it starts as in PyTorch: uniformly within one over the root of this.
    bool isStatistic = false;
    std::int64_t offset = 0;
    std::int64_t size = 1;
};

/// A convolution, with the bias, the normalisation and the activation that follow it.
struct LayerPlan {
    std::string name; ///< Of the convolution, in the state dict.
    int channels = 0;
    int side = 3; ///< 3 or 1.
    Activation activation = Activation::Relu;
    Norm norm = Norm::None;
    std::string normName;
    bool hasBias = true;
    bool startsAtZero = false; ///< Its weights and its bias do.
};

/// Each value but the first, which is the input, is made by a node from earlier ones.
struct Graph {
    struct Value {
        std::unique_ptr<const Node> node;
        std::vector<int> inputs;
        int channels = 0;
    };

    explicit Graph(int channels) { values.push_back({nullptr, {}, channels}); }

    /// Each returns the new value's number, or the slot's offset.
    int add(std::unique_ptr<const Node> node, std::vector<int> inputs);
    std::int64_t addSlot(Slot slot);

    /// It is listed in `layers` too, which is what a user can look into.
    int addLayer(int input, const LayerPlan& plan);

    int source = 0; ///< What an encoder starts from: the input, with each of its tiles as one pixel.
    std::vector<Value> values;
    std::vector<int> outputs;
    std::vector<Slot> stateDict;
    std::vector<Layer> layers;
    std::vector<int> layerValues;
};

} // namespace astarscope
