#include "core/networks/encoded_maps.h"

#include "core/device/phantom_device.h"

namespace astarscope {

EncodedMaps::EncodedMaps(Device& device, const EncoderPass& pass, GridSize size,
                         std::span<const std::uint8_t> passable, Moves moves, bool copies)
{
    if (dynamic_cast<const PhantomDevice*>(&device))
        return;
    const std::size_t count = passable.size() / size.cells();
    const std::size_t blocks = blocksOf(size).cells();
    const std::vector<float> edges = toHost(device, pass.output(0), count * blocks * edgesOfBlock);
    if (copies || device.info().kind != DeviceKind::Cpu)
        m_ramps = toHost(device, pass.output(1), count * blocks * rampsOfBlock);
    const float* const ramps = m_ramps.empty() ? pass.output(1) : m_ramps.data();
    for (std::size_t map = 0; map < count; ++map)
        m_maps.emplace_back(BlockGraph(size, &passable[map * size.cells()], moves),
                            GuideOutputs<const float>{&edges[map * blocks * edgesOfBlock],
                                                      ramps + map * blocks * rampsOfBlock});
}

} // namespace astarscope
