#include "core/memory/workspace.h"
#include "core/networks/cpu/value_kernels.h"

#include <oneapi/dnnl/dnnl.hpp>

namespace astarscope {
namespace {

using Format = dnnl::memory::format_tag;
using Layout = dnnl::memory::desc;
using Forward = dnnl::convolution_forward;

const dnnl::engine& engine()
{
    static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
    return cpu;
}

dnnl::primitive_attr withOwnScratch()
{
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    return attributes;
}

/// One convolution in oneDNN's terms. oneDNN keeps the code that it generates, so these are cheap to repeat.
class Call {
public:
    Call(const Convolution& convolution, Workspace& workspace)
        : input(layoutOf(convolution.input)),
          output(layoutOf(convolution.output())),
          weights(weightsOf(convolution, Format::oihw)),
          m_anyWeights(weightsOf(convolution, Format::any)),
          m_border(convolution.side / 2),
          m_workspace(workspace)
    {
    }

    Layout input;
    Layout output;
    Layout weights;

    template <class Primitive>
    typename Primitive::primitive_desc plan() const
    {
        const dnnl::memory::dims stride{1, 1};
        const dnnl::memory::dims border{m_border, m_border};
        constexpr auto direct = dnnl::algorithm::convolution_direct;
        constexpr auto training = dnnl::prop_kind::forward_training;
#if DNNL_VERSION_MAJOR >= 3
        if constexpr (std::is_same_v<Primitive, Forward>)
            return {engine(), training, direct, input,  m_anyWeights,
                    output,   stride,   border, border, withOwnScratch()};
        else
            return {engine(), direct, input,  m_anyWeights,    output,
                    stride,   border, border, plan<Forward>(), withOwnScratch()};
#else
        if constexpr (std::is_same_v<Primitive, Forward>)
            return {{training, direct, input, m_anyWeights, output, stride, border, border},
                    withOwnScratch(),
                    engine()};
        else
            return {{direct, input, m_anyWeights, output, stride, border, border},
                    withOwnScratch(),
                    engine(),
                    plan<Forward>()};
#endif
    }

    static dnnl::memory view(const Layout& layout, const float* values)
    {
        return {layout, engine(), const_cast<float*>(values)};
    }

    dnnl::memory scratch(const Layout& layout)
    {
        return {layout, engine(),
                m_scratch.emplace_back(m_workspace.take<std::byte>(layout.get_size())).data()};
    }

    dnnl::memory reordered(dnnl::memory source, dnnl::memory target)
    {
        if (!m_workspace.isRehearsal())
            dnnl::reorder(source, target).execute(m_stream, source, target);
        m_stream.wait();
        return target;
    }

    template <class Primitive>
    void run(const typename Primitive::primitive_desc& plan, std::unordered_map<int, dnnl::memory> arguments)
    {
        arguments[DNNL_ARG_SCRATCHPAD] = scratch(plan.scratchpad_desc());
        if (!m_workspace.isRehearsal())
            Primitive(plan).execute(m_stream, arguments);
        m_stream.wait();
    }

private:
    static Layout layoutOf(const TensorShape& shape)
    {
        return {{shape.samples, shape.channels, shape.height, shape.width},
                dnnl::memory::data_type::f32,
                Format::nhwc};
    }

    static Layout weightsOf(const Convolution& convolution, Format format)
    {
        return {{convolution.outChannels, convolution.input.channels, convolution.side, convolution.side},
                dnnl::memory::data_type::f32,
                format};
    }

    Layout m_anyWeights;
    int m_border;
    Workspace& m_workspace;
    std::vector<Scratch<std::byte>> m_scratch;
    dnnl::stream m_stream{engine()};
};

class OneDnnKernels final : public cpu::ValueKernels {
public:
    void convolve(const Convolution& convolution, const float* input, const float* weights, float* output,
                  Workspace& workspace) override
    {
        Call call(convolution, workspace);
        const auto plan = call.plan<Forward>();
        call.run<Forward>(plan, {{DNNL_ARG_SRC, Call::view(call.input, input)},
                                 {DNNL_ARG_WEIGHTS, call.reordered(Call::view(call.weights, weights),
                                                                   call.scratch(plan.weights_desc()))},
                                 {DNNL_ARG_DST, Call::view(call.output, output)}});
    }

    void findInputGradient(const Convolution& convolution, const float* byOutput, const float* weights,
                           float* byInput, Workspace& workspace) override
    {
        using Primitive = dnnl::convolution_backward_data;
        Call call(convolution, workspace);
        const auto plan = call.plan<Primitive>();
        call.run<Primitive>(plan, {{DNNL_ARG_DIFF_DST, Call::view(call.output, byOutput)},
                                   {DNNL_ARG_WEIGHTS, call.reordered(Call::view(call.weights, weights),
                                                                     call.scratch(plan.weights_desc()))},
                                   {DNNL_ARG_DIFF_SRC, Call::view(call.input, byInput)}});
    }

    void findWeightGradient(const Convolution& convolution, const float* input, const float* byOutput,
                            float* byWeights, Workspace& workspace) override
    {
        // oneDNN adds up a whole batch in floats, with an error that depends on where the batch was split.
        // Taking large maps one by one makes each map's share the same in any batch.
        constexpr int largeMap = 2048;
        const int samples = convolution.input.samples;
        if (samples == 1 || convolution.input.height * convolution.input.width < largeMap)
            return findWeightGradientAtOnce(convolution, input, byOutput, byWeights, workspace);

        Convolution single = convolution;
        single.input.samples = 1;
        const TensorShape flat{.channels = convolution.weights()};
        const auto share = workspace.take<float>(flat.values());
        for (int sample = 0; sample < samples; ++sample) {
            findWeightGradientAtOnce(single, input + sample * single.input.values(),
                                     byOutput + sample * single.output().values(),
                                     sample == 0 ? byWeights : share.data(), workspace);
            if (workspace.isRehearsal())
                return;
            if (sample > 0)
                forEachValue(flat, AddScaled{share.data(), 1, byWeights});
        }
    }

private:
    static void findWeightGradientAtOnce(const Convolution& convolution, const float* input,
                                         const float* byOutput, float* byWeights, Workspace& workspace)
    {
        using Primitive = dnnl::convolution_backward_weights;
        Call call(convolution, workspace);
        const auto plan = call.plan<Primitive>();
        const dnnl::memory blocked = call.scratch(plan.diff_weights_desc());
        call.run<Primitive>(plan, {{DNNL_ARG_SRC, Call::view(call.input, input)},
                                   {DNNL_ARG_DIFF_DST, Call::view(call.output, byOutput)},
                                   {DNNL_ARG_DIFF_WEIGHTS, blocked}});
        call.reordered(blocked, Call::view(call.weights, byWeights));
    }
};

} // namespace

std::unique_ptr<NetworkKernels> makeOneDnnNetworkKernels()
{
    return std::make_unique<OneDnnKernels>();
}

} // namespace astarscope
