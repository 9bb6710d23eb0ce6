// The guide: a network corrects a map's coarse graph once, and a search of that graph gives each heuristic.

#include "core/base/stopwatch.h"
#include "core/device/thread_pool.h"
#include "core/networks/encoded_maps.h"
#include "core/planners/planner_type.h"
#include "core/records/records.h"

namespace astarscope {
namespace {

void recordCoarseSearch(const GuidedMap& guided, const GraphDistances& coarse, SearchStart& record)
{
    record.guideWeight = guideWeight(record.map.size);
    record.coarseCells.clear();
    record.coarseParents.clear();
    std::vector<std::int32_t> places(guided.graph().nodes().size());
    for (const std::int32_t node : coarse.order()) {
        places[node] = static_cast<std::int32_t>(record.coarseCells.size());
        record.coarseCells.push_back(record.map.size.indexOf(guided.graph().cellOf(node)));
        record.coarseParents.push_back(coarse.parentOf(node) == noNode ? -1 : places[coarse.parentOf(node)]);
    }
}

void writeHeuristics(const GuidedMap& guided, const Query& query, float* estimates)
{
    const GridSize size = guided.graph().size();
    query.site.hostThreads().forEach(static_cast<int>(query.tasks.size()), [&](std::size_t index) {
        const auto [start, goal] = query.tasks[index].ends;
        const GraphDistances coarse = guided.searchFrom(goal, start);
        guided.writeHeuristic(coarse, goal, guideWeight(size), estimates + index * size.cells());
        query.answers[index].coarseNodes = static_cast<std::int32_t>(coarse.order().size());
        if (query.record)
            recordCoarseSearch(guided, coarse, *query.record);
    });
}

Steering onMap(const MapToPlan& request, const Encoder* encoder)
{
    const Stopwatch stopwatch;
    const std::vector<std::uint8_t> passable = request.map.passableMask();
    auto walls = toDevice(encoder->device(), encoder->allocator(), passable, Owner::Maps);
    auto pass = std::make_shared<const EncoderPass>(
        encoder->forward({request.map.size, {Endpoints()}, walls.data()}, EncoderMode::Inference));
    walls = {};
    const auto encoded = std::make_shared<const EncodedMaps>(encoder->device(), *pass, request.map.size,
                                                             passable, request.moves, request.outlivesDevice);
    if (request.outlivesDevice)
        pass.reset();
    // A phantom device has no values to read.
    const std::shared_ptr<const GuidedMap> guided(encoded,
                                                  encoded->maps().empty() ? nullptr : encoded->maps().data());
    return {.heuristics =
                [guided, pass](const Query& query, float* estimates) {
                    if (guided)
                        writeHeuristics(*guided, query, estimates);
                },
            .seconds = stopwatch.seconds(),
            .coarseMap = guided};
}

} // namespace

extern const PlannerType guide{PlannerType::Gives::Heuristic, onMap,
                               [](const Architecture& model) { return model.kind == EncoderKind::Guide; }};

} // namespace astarscope
