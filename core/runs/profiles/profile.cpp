#include "core/runs/profiles/profile.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>

namespace astarscope {
namespace {

// Together they keep every sum within 64 bits.
constexpr std::int64_t mostBytes = std::int64_t{1} << 50;
constexpr std::size_t mostLines = 1000;

bool isSize(std::int64_t bytes)
{
    return bytes >= 0 && bytes <= mostBytes;
}

bool isCurve(const std::vector<std::int64_t>& points, std::int32_t steps)
{
    for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
        if (points[i] <= (i == 0 ? -1 : points[i - 2]) || points[i] > steps || !isSize(points[i + 1]))
            return false;
    }
    return points.size() % 2 == 0;
}

} // namespace

std::int64_t Profile::total(std::int64_t LineMemory::*figure) const
{
    std::int64_t sum = 0;
    for (const LineMemory& line : lines)
        sum += line.*figure;
    return sum;
}

const LineMemory* Profile::largest(std::int64_t LineMemory::*figure) const
{
    const LineMemory* found = nullptr;
    for (const LineMemory& line : lines) {
        if (line.*figure > (found != nullptr ? found->*figure : 0))
            found = &line;
    }
    return found;
}

void Profile::check() const
{
    if (lines.size() > mostLines)
        throw InputError(concat("a profile may have at most ", counted(mostLines, "line")));
    const auto isPossible = [this](const LineMemory& line) {
        return isSize(line.atPeak) && isSize(line.kept) && isSize(line.keptLosses) && isSize(line.perStep) &&
               isCurve(line.byStep, steps);
    };
    if (steps < 0 || !std::all_of(lines.begin(), lines.end(), isPossible))
        throw InputError("its profile has impossible steps or sizes");
}

bool isSameLine(const SourceLine& a, const SourceLine& b)
{
    return a.line == b.line && a.file == b.file && (!a.file.empty() || a.source == b.source);
}

std::string describe(const SourceLine& place)
{
    if (place.file.empty())
        return place.source.empty() ? "smaller lines" : place.source;
    return concat(place.file.substr(place.file.find_last_of("/\\") + 1), ":", place.line); // Or on Windows.
}

} // namespace astarscope
