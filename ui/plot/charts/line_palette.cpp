#include "ui/plot/charts/line_palette.h"

#include "core/profiler/line_timeline.h"

#include <algorithm>

namespace astarscope::ui {
namespace {

constexpr std::size_t paleFills = 6;
constexpr std::size_t mostFills = 11;

} // namespace

LinePalette::LinePalette(const Runs& profiles)
{
    std::vector<const LineTimeline::Line*> chosen;
    // By turns, so that a small profile beside a large one gets colours too.
    for (std::size_t rank = 0; rank < mostFills; ++rank) {
        for (const Run* run : profiles) {
            if (run->lines() && rank < run->lines()->lines.size() &&
                run->lines()->lines[rank].most > run->lines()->lines.front().most / 50)
                chosen.push_back(&run->lines()->lines[rank]);
        }
    }
    chosen.resize(std::min(chosen.size(), mostFills));
    // The first fills are the easiest to tell apart.
    std::ranges::stable_sort(chosen, std::greater(), &LineTimeline::Line::most);
    for (const LineTimeline::Line* line : chosen) {
        if (!hasOwnColour(line->place))
            m_places.push_back(line->place);
    }
}

QColor LinePalette::colourOf(const SourceLine& place, const Colours& theme) const
{
    const std::size_t index = indexOf(place);
    if (index == m_places.size())
        return colourOfRest(theme);
    return index < paleFills ? QColor(theme.owners.at(index + 1))
                             : theme.tinted(theme.series.at(index - paleFills), 0.8F);
}

std::size_t LinePalette::indexOf(const SourceLine& place) const
{
    return std::ranges::find_if(m_places, [&](const SourceLine& other) { return isSameLine(place, other); }) -
           m_places.begin();
}

} // namespace astarscope::ui
