#include "core/networks/model.h"

#include "core/base/errors.h"
#include "core/base/for_enum.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/networks/encoders/encoder_plan.h"
#include "core/networks/layers/scaling.h"
#include "core/networks/layers/space_to_depth.h"

#include <algorithm>
#include <cmath>

namespace astarscope {
namespace {

EncoderPlan planFor(EncoderKind kind)
{
    return forEnum(kind, [](auto known) { return planOf<known()>(); });
}

/// By the first layer of any encoder that is recognised from its tensors.
int inputsOf(const NamedTensors& tensors)
{
    for (const char* const first :
         {"model.0.weight", "down.0.conv0.weight", "model.encoder.features.0.weight"}) {
        const auto found = tensors.find(first);
        if (found != tensors.end() && found->second.shape.size() == 4)
            return static_cast<int>(
                std::clamp<std::int64_t>(found->second.shape[1], 1, channelsOf(Input::ColoursAndEnds)));
    }
    return channelsOf(Input::MapAndEnds);
}

std::string describeShape(const std::vector<std::int64_t>& shape)
{
    return shape.empty() ? "a scalar" : joined(shape, "x");
}

} // namespace

Model::Model(Architecture architecture) : m_architecture(std::move(architecture))
{
    const EncoderPlan plan = planFor(kind());
    std::vector<int>& widths = m_architecture.widths;
    if (plan.fitToTile)
        plan.fitToTile(m_architecture);
    if (widths.empty())
        widths = plan.usualWidths;
    if (kind() == EncoderKind::Guide)
        m_architecture = {kind(), widths, 1, false, m_architecture.moves.value_or(Moves::Moore)};
    constexpr int mostLevels = 32;
    constexpr int mostChannels = 4096;
    const auto isOutOfRange = [](int channels) { return channels < 1 || channels > mostChannels; };
    if (widths.size() > mostLevels || std::ranges::any_of(widths, isOutOfRange) ||
        isOutOfRange(m_architecture.inputs))
        throw InputError(
            concat("an encoder has at most ", mostLevels, " levels, of 1 to ", mostChannels, " channels"));

    if (constexpr int largestTile = 64; m_architecture.tile < 1 || m_architecture.tile > largestTile)
        throw InputError(concat("an encoder takes 1 to ", largestTile, " pixels across a cell, not ",
                                m_architecture.tile));

    const auto graph = std::make_shared<Graph>(m_architecture.inputs);
    if (m_architecture.tile > 1 && !plan.fitToTile)
        graph->source = graph->add(std::make_unique<SpaceToDepth>(m_architecture.tile), {0});
    plan.build(*graph, widths);
    if (int& first = graph->outputs.front(); m_architecture.isScaled)
        first = graph->add(std::make_unique<Scale>(graph->addSlot({"const", {1}, 1})), {first});
    m_graph = graph;
}

Model::Model(Architecture architecture, std::uint64_t seed) : Model(std::move(architecture))
{
    Random random(seed);
    for (const Slot& slot : m_graph->stateDict) {
        std::generate_n(std::back_inserter(slot.isStatistic ? statistics : parameters), slot.size, [&] {
            return slot.fanIn == 0 ? slot.start
                                   : static_cast<float>((2 * random.fraction() - 1) / std::sqrt(slot.fanIn));
        });
    }
}

std::optional<Architecture> architectureOf(const NamedTensors& tensors)
{
    for (const EncoderKind kind : enumValues<EncoderKind>()) {
        if (const std::vector<int> widths = planFor(kind).recognise(tensors); !widths.empty())
            return Architecture{kind, widths, inputsOf(tensors), tensors.contains("const")};
    }
    return std::nullopt;
}

Model Model::withTensors(Architecture architecture, const NamedTensors& tensors)
{
    Model model(std::move(architecture));
    const std::string_view kind = nameOf(model.kind());
    const std::vector<Slot>& stateDict = model.graph()->stateDict;
    for (const Slot& slot : stateDict) {
        const auto found = tensors.find(slot.name);
        if (found == tensors.end())
            throw InputError(concat("the ", kind, " encoder's tensor ", slot.name, " is missing"));
        const auto& [shape, values] = found->second;
        if (shape != slot.shape || std::ssize(values) != slot.size)
            throw InputError(concat(slot.name, " is ", describeShape(shape), ", but the ", kind,
                                    " encoder needs ", describeShape(slot.shape)));
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            throw InputError(concat(slot.name, " holds a value that is NaN or infinite"));
        std::ranges::copy(values, std::back_inserter(slot.isStatistic ? model.statistics : model.parameters));
    }
    for (const auto& [name, tensor] : tensors) {
        if (std::ranges::count(stateDict, name, &Slot::name) == 0 && !name.ends_with(".num_batches_tracked"))
            throw InputError(concat("the ", kind, " encoder has no use for the tensor ", name));
    }
    return model;
}

NamedTensors Model::tensors() const
{
    NamedTensors tensors;
    for (const Slot& slot : m_graph->stateDict) {
        const auto first = (slot.isStatistic ? statistics : parameters).begin() + slot.offset;
        tensors[slot.name] = {slot.shape, {first, first + slot.size}};
    }
    return tensors;
}

const std::vector<Layer>& Model::layers() const
{
    return m_graph->layers;
}

} // namespace astarscope
