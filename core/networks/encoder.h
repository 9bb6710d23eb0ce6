#pragma once

#include "core/memory/buffer.h"
#include "core/networks/model.h"
#include "core/search/backward_pass.h"

namespace astarscope {

class GraphPass;
class NetworkKernels;

enum class EncoderMode {
    Inference,      ///< Batch norm uses its running statistics, and only the costs are kept.
    Differentiable, ///< The same numbers, with all kept that backward() needs.
    Training,       ///< That, with batch norm using the batch's own statistics.
};

/// What a forward pass made. backward(), or dropping it, releases the activations.
class EncoderPass {
public:
    EncoderPass();
    EncoderPass(EncoderPass&&) noexcept;
    EncoderPass& operator=(EncoderPass&&) noexcept;
    ~EncoderPass();

    /// On the device: one for each map and cell, from 0 to 1 unless the model is scaled.
    const float* costs() const { return m_pass ? output(0) : nullptr; }
    /// Of a network that has several, the first of which is the costs. The channels vary fastest.
    const float* output(std::size_t index) const;
    /// A layer's activations, with the channels varying fastest. Null once they have been released.
    const float* outputOf(std::size_t layer) const;
    GridSize sizeOf(std::size_t layer) const;

private:
    friend class Encoder;
    std::unique_ptr<GraphPass> m_pass;
};

/// A model on a device. Only updateStatistics() and an optimiser change it, so a pass that runs out of memory
/// leaves nothing behind.
class Encoder {
public:
    Encoder(Device& device, Allocator& allocator, Model model);
    Encoder(Device& device, Allocator& allocator, Model model, std::unique_ptr<NetworkKernels> kernels);
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder();

    /// The problems' own costs are not used. `owner` is the tag of the activations and of their gradients.
    EncoderPass forward(const Problems& problems, EncoderMode mode, Owner owner = Owner::Activations) const;

    /// From the derivative by the costs, writes those by the parameters, laid out as Model::parameters, and
    /// by the input, with its channels for each pixel. Either may be null. All are device arrays.
    void backward(EncoderPass& pass, const float* byCost, float* byParameters, float* byInput = nullptr,
                  AfterBackward after = AfterBackward::Release) const;
    /// The same, from a derivative by each of the outputs.
    void backward(EncoderPass& pass, std::span<const float* const> byOutputs, float* byParameters,
                  float* byInput = nullptr, AfterBackward after = AfterBackward::Release) const;

    /// Moves batch norm's running statistics towards those of a training pass.
    void updateStatistics(const EncoderPass& pass);

    Device& device() const { return m_device; }
    Allocator& allocator() const { return m_allocator; }
    const std::vector<Layer>& layers() const { return m_model.layers(); }
    const Architecture& architecture() const { return m_model.architecture(); }
    std::size_t parameterCount() const { return m_parameters.size(); }

    /// Copies it back to the host.
    Model model() const;

private:
    friend class Optimiser;

    Device& m_device;
    Allocator& m_allocator;
    Model m_model;
    std::unique_ptr<NetworkKernels> m_kernels;
    Buffer<float> m_parameters;
    Buffer<float> m_statistics;
};

} // namespace astarscope
