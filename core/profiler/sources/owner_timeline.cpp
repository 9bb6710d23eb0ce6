#include "core/profiler/sources/owner_timeline.h"

namespace astarscope {

LineTimeline timelineOfOwners(const Run& search)
{
    LineTimeline timeline{.lastPosition = search.lastPosition()};
    for (const Owner owner : enumValues<Owner>())
        timeline.lines.push_back({{.source = describe(owner)}});
    for (const MemorySample& sample : search.memory().samples()) {
        if (sample.position > timeline.lastPosition)
            break;
        timeline.total.points.push_back({sample.position, sample.allocated});
        timeline.ceiling.points.push_back({sample.position, sample.peakReserved});
        for (std::size_t owner = 0; owner < timeline.lines.size(); ++owner)
            timeline.lines[owner].bytes.points.push_back({sample.position, sample.byOwner.bytes.at(owner)});
    }
    timeline.rankLines();
    for (const RunEvent& event : search.events()) {
        if (event.kind == EventKind::OutOfMemory || event.kind == EventKind::Split)
            timeline.marks.push_back({event.position, event.position, true, event.text});
    }
    return timeline;
}

} // namespace astarscope
