// Neural A*: an encoder gives each cell a cost, from the map or its picture and from the ends.

#include "core/planners/planner_type.h"

namespace astarscope {
namespace {

Steering onMap(const MapToPlan& /*request*/, const Encoder* encoder)
{
    return {.costs = [encoder](const Query& query, const std::uint8_t* passable) {
        const auto pictures =
            toDevice(encoder->device(), encoder->allocator(), picturesOf(query.tasks), Owner::Maps);
        const auto pass = std::make_shared<EncoderPass>(
            encoder->forward(problemsOf(query.tasks, passable, pictures.data()), EncoderMode::Inference));
        return std::shared_ptr<const float>(pass, pass->costs());
    }};
}

} // namespace

extern const PlannerType learnedCosts{PlannerType::Gives::Costs, onMap,
                                      [](const Architecture&) { return true; }};

} // namespace astarscope
