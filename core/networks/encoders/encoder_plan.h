#pragma once

#include "core/networks/graph.h"

namespace astarscope {

struct EncoderPlan {
    std::vector<int> usualWidths;
    /// Adds its nodes and its outputs. Throws InputError for widths that it cannot have.
    void (*build)(Graph& graph, const std::vector<int>& widths);
    /// For files that state no architecture: the widths that the tensors suggest, or none for another kind.
    std::vector<int> (*recognise)(const NamedTensors& tensors);
    /// For an encoder that shrinks a picture by itself: makes the widths and the tile agree. The others are
    /// given each tile as one pixel.
    void (*fitToTile)(Architecture& architecture) = nullptr;
};

/// Each EncoderKind has a file in this folder that defines it. Without one, the program does not link.
template <EncoderKind Kind>
EncoderPlan planOf();

/// What the tensors' names and shapes suggest, if anything.
std::optional<Architecture> architectureOf(const NamedTensors& tensors);
constexpr std::string_view unknownTensors = "its tensors are those of neither a cnn or cnn-down encoder of "
                                            "depth 1 to 4, nor a unet or vgg-unet encoder";

} // namespace astarscope
