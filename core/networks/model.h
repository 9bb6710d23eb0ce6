#pragma once

#include "core/search/options.h"

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace astarscope {

enum class EncoderKind : std::uint8_t { Cnn, Unet, Guide, CnnDown, VggUnet, Tiles };

constexpr Names<6> enumNames(EncoderKind)
{
    return {"cnn", "unet", "guide", "cnn-down", "vgg-unet", "tiles"};
}

/// What an encoder is shown: a map or a colour picture, and with `+` the start plus the goal as a last
/// channel.
enum class Input : std::uint8_t { Map, MapAndEnds, Colours, ColoursAndEnds };

constexpr Names<4> enumNames(Input)
{
    return {"m", "m+", "rgb", "rgb+"};
}

constexpr int channelsOf(Input input)
{
    return static_cast<int>(input) + 1;
}

enum class Norm : std::uint8_t { None, Batch, Group };

/// Describes a convolution with the normalisation and the activation that follow it.
struct Layer {
    std::string name; ///< Of its convolution, as in a state dict.

    int inChannels = 0;
    int outChannels = 0;
    Norm norm = Norm::None;

    // Offsets into Model::parameters, or -1 if the layer has no such thing.
    std::int64_t weight = -1; ///< Shaped (out, in, 3, 3), or (out, in, 1, 1).
    std::int64_t bias = -1;
    std::int64_t scale = -1; ///< The normalisation's, as is `shift`.
    std::int64_t shift = -1;

    std::int64_t running = -1; ///< Into Model::statistics: batch norm's means, then its variances.
};

struct NamedTensor {
    std::vector<std::int64_t> shape;
    std::vector<float> values;
};

/// A PyTorch state dict.
using NamedTensors = std::map<std::string, NamedTensor>;

/// All that it takes to build a network, but for its weights.
struct Architecture {
    EncoderKind kind = EncoderKind::Cnn;
    std::vector<int> widths;    ///< The channels of its levels. Empty for the kind's usual ones.
    int inputs = 2;             ///< Channels; see Input.
    bool isScaled = false;      ///< The first output is multiplied by a learned number, `const`.
    std::optional<Moves> moves; ///< A guide's alone: those that it is for, moore if left unset.
    int tile = 1;               ///< The input's pixels across each cell of the costs.
    bool isExact = false;       ///< Its costs were trained for a search with a g-ratio of 1.

    /// Unset for channels that neither a map nor a picture has.
    std::optional<Input> input() const
    {
        return inputs <= channelsOf(Input::ColoursAndEnds) ? std::optional(static_cast<Input>(inputs - 1))
                                                           : std::nullopt;
    }
    bool seesEnds() const { return input() == Input::MapAndEnds || input() == Input::ColoursAndEnds; }

    /// In grey, if its input is `m` or `m+`.
    bool takesPictures() const { return inputs >= channelsOf(Input::Colours) || tile > 1; }

    friend bool operator==(const Architecture& a, const Architecture& b)
    {
        return a.kind == b.kind && a.widths == b.widths && a.inputs == b.inputs && a.isScaled == b.isScaled &&
               a.moves == b.moves && a.tile == b.tile && a.isExact == b.isExact;
    }
};

/// What a model's file says of its training. A file of another program says nothing.
struct TrainingRecord {
    std::optional<Moves> moves;
    std::optional<double> gRatio;
    /// Their fingerprints, with those of any model that it started from.
    std::set<std::uint64_t> trainingMaps;
    std::set<std::uint64_t> validationMaps;
    bool isSplitByName = false; ///< As folders were before release 0.3, whose models list no maps.
};

struct Graph;

/// An encoder in host memory. It turns a map's walls and its start and goal into a cost for each cell, or,
/// if it is a guide, its walls into the lengths of a coarse graph.
class Model {
public:
    /// The seed draws the weights. Throws InputError for an architecture that cannot be built.
    Model(Architecture architecture, std::uint64_t seed);

    /// Throws InputError unless they are just those that the architecture has.
    static Model withTensors(Architecture architecture, const NamedTensors& tensors);
    NamedTensors tensors() const;

    /// Those of the search that it was trained for.
    std::optional<Moves> moves() const { return trained.moves ? trained.moves : m_architecture.moves; }
    double gRatio() const { return trained.gRatio.value_or(m_architecture.isExact ? 1 : 0.5); }

    EncoderKind kind() const { return m_architecture.kind; }
    const Architecture& architecture() const { return m_architecture; }
    const std::vector<Layer>& layers() const;
    const std::shared_ptr<const Graph>& graph() const { return m_graph; }

    std::vector<float> parameters;
    std::vector<float> statistics;
    TrainingRecord trained;

private:
    explicit Model(Architecture architecture); ///< With no weights yet.

    Architecture m_architecture;
    std::shared_ptr<const Graph> m_graph;
};

} // namespace astarscope
