#include "core/profiler/line_timeline.h"

#include "core/base/text.h"
#include "core/profiler/sources/snapshot/snapshot.h"

#include <algorithm>
#include <cmath>

namespace astarscope {
namespace {

using Level = ByteSeries::Level;

auto firstAfter(const std::vector<Level>& points, std::int32_t position)
{
    return std::partition_point(points.begin(), points.end(),
                                [&](const Level& point) { return point.position <= position; });
}

bool isLower(const Level& a, const Level& b)
{
    return a.bytes < b.bytes;
}

} // namespace

void ByteSeries::add(std::int32_t position, std::int64_t change)
{
    if (points.empty() || points.back().position < position)
        points.push_back({position, points.empty() ? 0 : points.back().bytes});
    points.back().bytes += change;
}

std::int64_t ByteSeries::at(std::int32_t position) const
{
    const auto next = firstAfter(points, position);
    if (next == points.begin())
        return 0;
    const Level& before = next[-1];
    if (isStepped || next == points.end())
        return before.bytes;
    const double share = 1.0 * (position - before.position) / (next->position - before.position);
    return before.bytes + std::llround(share * static_cast<double>(next->bytes - before.bytes));
}

Level ByteSeries::highest() const
{
    return points.empty() ? Level{} : *std::max_element(points.begin(), points.end(), isLower);
}

std::vector<std::int32_t> ByteSeries::outline(std::int32_t first, std::int32_t last, int columns) const
{
    std::vector<std::int32_t> positions{first, last};
    auto from = firstAfter(points, first);
    for (std::int64_t column = 1; column <= columns; ++column) {
        const auto to =
            firstAfter(points, static_cast<std::int32_t>(first + column * (last - first) / columns));
        if (from >= to)
            continue;
        positions.insert(positions.end(), {std::min_element(from, to, isLower)->position,
                                           std::max_element(from, to, isLower)->position, to[-1].position});
        from = to;
    }
    std::sort(positions.begin(), positions.end());
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    return positions;
}

std::int64_t LineTimeline::perStep() const
{
    std::int64_t sum = 0;
    for (const Line& line : lines)
        sum += line.perStep;
    return sum;
}

void LineTimeline::rankLines()
{
    for (Line& line : lines)
        line.most = line.bytes.highest().bytes;
    std::erase_if(lines, [](const Line& line) { return line.most <= 0; });
    std::stable_sort(lines.begin(), lines.end(),
                     [](const Line& a, const Line& b) { return a.most > b.most; });
}

std::string LineTimeline::describe(std::int32_t position) const
{
    position = std::clamp(position, 0, lastPosition);
    if (along == Along::Batches)
        return positionNames.at(position);
    if (lastPosition == 0)
        return along == Along::Steps ? "the peak" : "the end";
    const std::string count = concat(groupDigits(position), " of ", groupDigits(lastPosition));
    if (along == Along::Steps)
        return concat("step ", count);
    const std::optional<double> seconds = snapshot->secondsAt(position);
    if (!seconds)
        return concat("event ", count);
    return concat("event ", count, ", at ",
                  *seconds < 1 ? withDecimals(1000 * *seconds, 1) + " ms" : withDecimals(*seconds, 3) + " s");
}

} // namespace astarscope
