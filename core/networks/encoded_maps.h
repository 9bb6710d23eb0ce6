#pragma once

#include "core/networks/encoder.h"
#include "core/planners/guide/guided_map.h"

namespace astarscope {

/// Maps of one size that have been through a guide's network, and now serve any goal. The coarse search is
/// one long chain of steps, and so runs on the host wherever the network does.
class EncodedMaps {
public:
    /// `passable` has the maps one after another, in host memory. On a CPU the pass's outputs are read where
    /// they are, so it must last, unless they are copied.
    EncodedMaps(Device& device, const EncoderPass& pass, GridSize size,
                std::span<const std::uint8_t> passable, Moves moves, bool copies = false);

    /// Empty on a phantom device, which has no values to read.
    std::span<const GuidedMap> maps() const { return m_maps; }

private:
    std::vector<float> m_ramps;
    std::vector<GuidedMap> m_maps;
};

} // namespace astarscope
