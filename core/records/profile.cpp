#include "core/records/profile.h"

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

std::int64_t Profile::peak() const
{
    return std::max(total(&LineMemory::atPeak), laterPeak);
}

void Profile::check() const
{
    if (lines.size() > mostLines)
        throw InputError(concat("a profile may have at most ", counted(mostLines, "line")));
    const auto isPossible = [this](const LineMemory& line) {
        return isSize(line.atPeak) && isSize(line.kept) && isSize(line.keptLosses) && isSize(line.perStep) &&
               isCurve(line.byStep, steps);
    };
    std::vector<std::int64_t> sizes{steps, laterPeak};
    if (roles)
        sizes.insert(sizes.end(), roles->bytes.begin(), roles->bytes.end());
    if (capacity)
        sizes.insert(sizes.end(), {capacity->peakReserved, capacity->least, capacity->leastIfExpandable});
    for (const Keeper& keeper : keepers.value_or(std::vector<Keeper>()))
        sizes.push_back(keeper.bytes);
    if (!std::all_of(sizes.begin(), sizes.end(), isSize) ||
        !std::all_of(lines.begin(), lines.end(), isPossible))
        throw InputError("its profile has impossible steps or sizes");
    for (const Profile& other : otherDevices)
        other.check();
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

std::string describe(Role role)
{
    std::string words(nameOf(role));
    std::replace(words.begin(), words.end(), '_', ' ');
    return words;
}

} // namespace astarscope
