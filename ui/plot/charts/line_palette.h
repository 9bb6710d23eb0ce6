#pragma once

#include "core/records/profile.h"
#include "ui/model/runs/run_facts.h"
#include "ui/widgets/colours.h"

namespace astarscope::ui {

/// Gives the largest source lines of some profiles a fill each, which is the same in every view of them.
class LinePalette {
public:
    explicit LinePalette(const Runs& profiles);

    bool hasOwnColour(const SourceLine& place) const { return indexOf(place) < m_places.size(); }
    QColor colourOf(const SourceLine& place, const Colours& theme) const;
    static QColor colourOfRest(const Colours& theme) { return theme.owners.front(); }

private:
    std::size_t indexOf(const SourceLine& place) const;

    std::vector<SourceLine> m_places;
};

} // namespace astarscope::ui
