#include "ui/memory/memory_panels.h"

#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "ui/common/wording.h"
#include "ui/memory/segment_map.h"
#include "ui/model/runs/session.h"
#include "ui/plot/charts/line_palette.h"
#include "ui/widgets/bar_list.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"

namespace astarscope::ui {
namespace {

class SnapshotPanel final : public QWidget {
public:
    explicit SnapshotPanel(const Session& session) : m_session(session)
    {
        m_shares->setAccessibleName("How the reserved memory is used");
        makeColumn(this, {.spacing = formSpacing}, {m_place, m_shares, m_segments});
        refreshWith(session, this, [this] { refresh(); });
    }

private:
    void refresh()
    {
        const std::shared_ptr<const Run> run =
            m_session.focusedEntry() ? m_session.focusedEntry()->steps() : nullptr;
        if (!run || !snapshotOf(*run) || !isVisible())
            return;
        const std::int32_t position = m_session.focusedPosition();
        std::vector<SegmentMap::Segment> segments;
        std::int64_t inUse = 0;
        std::int64_t inHoles = 0;
        std::int64_t idle = 0;
        for (const auto& [segment, blocks] : snapshotOf(*run)->layoutAt(position)) {
            auto& drawn =
                segments
                    .emplace_back(SegmentMap::Segment{static_cast<int>(segments.size()), {}, segment.bytes})
                    .blocks;
            (blocks.empty() ? idle : inHoles) += segment.bytes;
            drawn.reserve(blocks.size());
            for (const Snapshot::Block& block : blocks) {
                drawn.push_back({block.address - segment.address, block.bytes, block.line});
                inUse += block.bytes;
                inHoles -= block.bytes;
            }
        }
        const auto barOf = [&](const QString& name, std::int64_t bytes, QRgb colour) {
            const auto reserved = static_cast<double>(std::max<std::int64_t>(inUse + inHoles + idle, 1));
            return BarList::Bar{name, textOf(formatBytes(bytes)), static_cast<double>(bytes) / reserved,
                                colour};
        };
        m_place->setText(m_session.namedRuns()[m_session.focus()].name + ", " +
                         describePosition(*run, position));
        m_shares->setBars({barOf("In use", inUse, colours().accent),
                           barOf("Free between blocks", inHoles, colours().warning),
                           barOf("Wholly free segments", idle, colours().muted)});
        m_segments->setSegments(
            std::move(segments),
            [run, palette = LinePalette(pointersTo(m_session.comparedSteps()))](int line) {
                const SourceLine& place = snapshotOf(*run)->places.at(line);
                return SegmentMap::Holder{describe(place), palette.colourOf(place, colours())};
            });
    }

    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    const Session& m_session;
    ElidingLabel* m_place = new ElidingLabel(QPalette::PlaceholderText);
    BarList* m_shares = new BarList;
    SegmentMap* m_segments = new SegmentMap(20);
};

} // namespace

QWidget* makeSnapshotPanel(const Session& session)
{
    return new SnapshotPanel(session);
}

} // namespace astarscope::ui
