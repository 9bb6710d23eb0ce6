#include "core/jobs/learned_costs.h"

#include "core/base/errors.h"
#include "core/memory/caching_allocator.h"
#include "core/networks/encoder.h"
#include "core/training/model_input.h"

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
    checkInput(model.architecture(), search.map, search.mapName);
    allocator.markStep(Phase::EncoderForward, 0);
    const auto passable = toDevice(device, allocator, search.map.passableMask(), Owner::Maps);
    const auto pictures = toDevice(device, allocator, pixelsOf(search.map), Owner::Maps);
    const Encoder encoder(device, allocator, model);
    const EncoderPass pass = encoder.forward({.size = search.map.size,
                                              .endpoints = {search.endpoints},
                                              .passable = passable.data(),
                                              .pictures = pictures.data()},
                                             EncoderMode::Inference);
    return toHost(device, pass.costs(), passable.size());
}

} // namespace astarscope
