#include "core/device/phantom_device.h"
#include "core/search/kernels.h"

#include <algorithm>

namespace astarscope {
namespace {

/// Does nothing but count steps.
// NOLINTBEGIN(misc-unused-parameters)
class PhantomKernels final : public SearchKernels {
public:
    explicit PhantomKernels(PhantomDevice& device) : m_device(device) {}

    void prepare(const Batch& batch, const Frontier&, const std::uint8_t*) override { reach(batch, 0); }
    void advanceSparse(const Batch& batch, const Frontier&, std::int32_t untilStep) override
    {
        reach(batch, untilStep);
    }
    void stepDense(const Batch& batch, const Frontier&, float*, Workspace&) override
    {
        reach(batch, m_steps + 1);
    }
    void replaySparse(const Batch&, const Ledgers&, const Gradients&, std::int32_t, std::int32_t) override {}
    void weighDense(const Batch&, const Frontier&, float*, Workspace&) override {}
    void accumulateDense(const Batch&, const Gradients&, const float*, std::int32_t, double*,
                         Workspace&) override
    {
    }
    void settleDense(const Batch&, const Gradients&, const double*) override {}
    void markHistories(const Batch&, std::uint8_t*) override {}
    void markPaths(const Batch&, std::int32_t, std::uint8_t*) override {}
    void compare(const std::uint8_t*, const std::uint8_t*, std::size_t, float, float*,
                 unsigned long long*) override
    {
    }

private:
    void reach(const Batch& batch, std::int32_t step)
    {
        const std::int32_t last = std::min(m_device.steps, batch.rules.mostSteps());
        m_steps = std::min(step, last);
        const MapState state{.status = m_steps == last ? SearchStatus::StepLimit : SearchStatus::Running,
                             .steps = m_steps,
                             .mostOpenCells = 2 * (batch.rules.size.width + batch.rules.size.height)};
        m_device.setDownload(batch.states, std::vector(batch.count, state));
    }

    PhantomDevice& m_device;
    std::int32_t m_steps = 0;
};
// NOLINTEND(misc-unused-parameters)

} // namespace

std::unique_ptr<SearchKernels> makePhantomSearchKernels(Device& device)
{
    return std::make_unique<PhantomKernels>(dynamic_cast<PhantomDevice&>(device));
}

} // namespace astarscope
