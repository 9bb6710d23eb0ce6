#pragma once

#include "core/networks/tensor.h"

#include <memory>
#include <stdexcept>
#include <typeinfo>
#include <vector>

namespace astarscope {

class Device;
class Workspace;
struct KernelInfo;

template <class... Types>
struct TypeList {
    template <class... Others>
    TypeList<Types..., Others...> operator+(TypeList<Others...>) const;
};

/// Refers to an operation or a term for the length of a call.
class AnyOperation {
public:
    template <class Operation>
    AnyOperation(const Operation& operation) : m_type(&typeid(Operation)), m_operation(&operation)
    {
    }

    template <class... Known, class Visitor>
    void visit(TypeList<Known...> /*known*/, Visitor visitor) const
    {
        if (!((*m_type == typeid(Known) && (visitor(*static_cast<const Known*>(m_operation)), true)) || ...))
            throw std::logic_error("this operation's layer is not listed in all_layers.h");
    }

private:
    const std::type_info* m_type;
    const void* m_operation;
};

/// A convolution with a border of zeros and no bias. Weights are shaped (out, in, side, side).
struct Convolution {
    TensorShape input;
    int outChannels = 0;
    int side = 3; ///< 3 or 1.

    TensorShape output() const { return input.withChannels(outChannels); }
    int taps() const { return side * side; }
    int weights() const { return outChannels * input.channels * taps(); }
    /// The gradient by the input is this convolution, with the weights turned round.
    Convolution reversed() const { return {output(), input.channels, side}; }
    int indexOf(int out, int in, int tap) const { return (out * input.channels + in) * taps() + tap; }
};

/// What a device does for a network, under the same terms as SearchKernels.
class NetworkKernels {
public:
    NetworkKernels() = default;
    NetworkKernels(const NetworkKernels&) = delete;
    NetworkKernels& operator=(const NetworkKernels&) = delete;
    virtual ~NetworkKernels() = default;

    virtual void forEachValue(const TensorShape& shape, AnyOperation operation) = 0;

    /// Sums a term along each row, for each channel.
    virtual void sumRows(const TensorShape& shape, AnyOperation term, Pair<float>* sums) = 0;

    virtual void convolve(const Convolution& convolution, const float* input, const float* weights,
                          float* output, Workspace& workspace) = 0;
    virtual void findInputGradient(const Convolution& convolution, const float* byOutput,
                                   const float* weights, float* byInput, Workspace& workspace) = 0;
    virtual void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                                    float* byWeights, Workspace& workspace) = 0;
};

std::unique_ptr<NetworkKernels> makeNetworkKernels(Device& device);
std::unique_ptr<NetworkKernels> makeCpuNetworkKernels();

/// For the CPU, with every convolution left to oneDNN: the benchmarks' baseline. An engine-only build lacks
/// it.
std::unique_ptr<NetworkKernels> makeOneDnnNetworkKernels();
/// For the CPU, with convolutions as plain loops: slow, and the reference for the others.
std::unique_ptr<NetworkKernels> makePlainNetworkKernels();

// These take only a CUDA device. cuBLAS is loaded for the first wide layer, and is not needed.
std::unique_ptr<NetworkKernels> makeCudaNetworkKernels(Device& device, bool mayUseCublas = true);
bool startsCublas(Device& device);
std::vector<KernelInfo> describeCudaNetworkKernels(Device& device);

} // namespace astarscope
