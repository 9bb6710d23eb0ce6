#include "core/jobs/learned_costs.h"

#include "core/base/errors.h"
#include "core/memory/caching_allocator.h"
#include "core/networks/encoder.h"

namespace astarscope {

std::vector<float> predictCosts(const Model& model, const SearchStart& search, Device& device,
                                std::int64_t budget)
{
    CachingAllocator allocator(device, budget);
    return predictCosts(model, search, device, allocator);
}

std::vector<float> predictCosts(const Model& model, const SearchStart& search, Device& device,
                                Allocator& allocator)
{
    if (model.kind() == EncoderKind::Guide)
        throw InputError("a guide gives a heuristic, not costs");
    allocator.markStep(Phase::EncoderForward, 0);
    const auto passable = toDevice(device, allocator, search.map.passableMask(), Owner::Maps);
    const Encoder encoder(device, allocator, model);
    const EncoderPass pass =
        encoder.forward({search.map.size, {search.endpoints}, passable.data()}, EncoderMode::Inference);
    return toHost(device, pass.costs(), passable.size());
}

} // namespace astarscope
