#include "core/profiler/sources/snapshot/snapshot.h"

#include <algorithm>

namespace astarscope {

const Snapshot::Oom* Snapshot::fatalOom() const
{
    return ooms.empty() || ooms.back().wasSurvived ? nullptr : &ooms.back();
}

bool Snapshot::isExpandable() const
{
    return std::any_of(segments.begin(), segments.end(),
                       [](const Segment& segment) { return segment.isExpandable; });
}

std::vector<std::int32_t> Snapshot::batchEnds() const
{
    std::vector<std::int32_t> ends;
    for (const Annotation& annotation : annotations) {
        if (annotation.name.starts_with(optimiserStep) && annotation.last > (ends.empty() ? 0 : ends.back()))
            ends.push_back(annotation.last);
    }
    return ends;
}

std::optional<double> Snapshot::secondsAt(std::int32_t position) const
{
    if (microseconds.empty())
        return std::nullopt;
    return static_cast<double>(microseconds[std::clamp(position, 1, events) - 1] - microseconds.front()) /
           1e6;
}

std::vector<Snapshot::SegmentInUse> Snapshot::layoutAt(std::int32_t position) const
{
    const auto endOf = [](const Segment& segment) { return segment.address + segment.bytes; };
    std::vector<SegmentInUse> layout;
    for (const Segment& segment : segments) {
        if (segment.acquired > position || segment.released <= position)
            continue;
        Segment* const last = layout.empty() ? nullptr : &layout.back().segment;
        if (last && last->isExpandable && segment.isExpandable && endOf(*last) == segment.address)
            last->bytes += segment.bytes;
        else
            layout.push_back({segment, {}});
    }
    auto home = layout.begin();
    for (const Block& block : blocks) {
        if (block.allocated > position || block.released <= position)
            continue;
        while (home != layout.end() && endOf(home->segment) <= block.address)
            ++home;
        if (home != layout.end() && home->segment.address <= block.address)
            home->blocks.emplace_back(block).bytes =
                std::min(block.bytes, endOf(home->segment) - block.address);
    }
    return layout;
}

} // namespace astarscope
