#include "ui/memory/memory_panels.h"

#include "core/profiler/line_timeline.h"
#include "ui/common/wording.h"
#include "ui/model/runs/session.h"
#include "ui/plot/charts/line_palette.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QTreeWidget>

namespace astarscope::ui {
namespace {

constexpr std::size_t mostLines = 100;
constexpr auto indent = "  "; // Of the source, from the figure on its left.

struct Figures {
    std::int64_t bytes = 0;
    std::int64_t perStep = 0;
};

struct Row {
    SourceLine place;
    std::array<Figures, 2> figures;
};

std::int64_t sizeOf(const Row& row)
{
    return std::max(row.figures[0].bytes, row.figures[1].bytes);
}

/// The largest lines of each profile, and then what they leave out.
std::vector<Row> rowsAt(const Runs& profiles, std::int32_t position)
{
    std::vector<Row> rows;
    const auto isAt = [](const SourceLine& place) {
        return [&place](const auto& other) { return isSameLine(place, other.place); };
    };
    for (const Run* run : profiles) {
        std::vector<std::pair<std::int64_t, const SourceLine*>> held;
        for (const LineTimeline::Line& line : run->lines()->lines) {
            if (const std::int64_t bytes = line.bytes.at(position); bytes > 0 || line.perStep > 0)
                held.emplace_back(-bytes, &line.place);
        }
        std::ranges::sort(held);
        for (const auto& [bytes, place] : std::span(held).first(std::min(held.size(), mostLines))) {
            if (std::ranges::none_of(rows, isAt(*place)))
                rows.push_back({*place});
        }
    }
    Row rest{{.source = "the remaining lines"}};
    const bool isOnHost = !profiles.empty() && profiles.front()->start()->memory == MemoryKind::Host;
    Row untraced{{.source = isOnHost ? "the rest of the process" : "what no line made"}};
    for (std::size_t side = 0; side < profiles.size(); ++side) {
        const LineTimeline& timeline = *profiles[side]->lines();
        untraced.figures.at(side).bytes = timeline.otherBytes;
        std::int64_t& left = rest.figures.at(side).bytes = timeline.total.at(position);
        for (Row& row : rows) {
            const auto line = std::ranges::find_if(timeline.lines, isAt(row.place));
            if (line != timeline.lines.end())
                row.figures.at(side) = {line->bytes.at(position), line->perStep};
            left -= row.figures.at(side).bytes;
        }
    }
    const bool isCut = rows.size() >= mostLines;
    std::ranges::stable_sort(rows, [](const Row& a, const Row& b) {
        return std::pair(a.figures[0].bytes, a.figures[1].bytes) >
               std::pair(b.figures[0].bytes, b.figures[1].bytes);
    });
    if (isCut && sizeOf(rest) > 0)
        rows.push_back(rest);
    if (sizeOf(untraced) > 0)
        rows.push_back(untraced);
    return rows;
}

class LineTable final : public QTreeWidget {
public:
    explicit LineTable(const Session& session) : m_session(session)
    {
        setAccessibleName("Source lines");
        setRootIsDecorated(false);
        setUniformRowHeights(true);
        setAllColumnsShowFocus(true);
        setIconSize({11, 11});
        setObjectName("lines");
        refreshWith(session, this, [this] { refresh(); });
    }

private:
    void setHeadings(const QStringList& headings)
    {
        if (std::exchange(m_headings, headings) == headings)
            return;
        clear();
        for (int column = 0; column < columnCount(); ++column)
            showColumn(column);
        setColumnCount(static_cast<int>(headings.size()));
        setHeaderLabels(headings);
        const int digit = fontMetrics().horizontalAdvance('0');
        for (int column = 1; column < columnCount() - 1; ++column) {
            setColumnWidth(column, std::clamp(fontMetrics().horizontalAdvance(headings[column]) + 2 * digit,
                                              11 * digit, 24 * digit));
            headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
        headerItem()->setTextAlignment(columnCount() - 1, Qt::AlignLeft | Qt::AlignVCenter);
    }

    void updateColumns(const NamedRuns& compared)
    {
        QStringList headings{"Line"};
        for (const NamedRun& each : compared)
            headings << (compared.size() > 1 ? each.name : "At the cursor") << "A step";
        setHeadings(headings << QString());
        int widestName = 0;
        bool hasSource = false;
        for (int side = 0; side < std::ssize(compared); ++side) {
            const LineTimeline& timeline = *compared[side].run->lines();
            setColumnHidden(2 + 2 * side, timeline.perStep() == 0);
            for (const LineTimeline::Line& line :
                 std::span(timeline.lines).first(std::min(timeline.lines.size(), mostLines)))
                widestName =
                    std::max(widestName, fontMetrics().horizontalAdvance(textOf(describe(line.place))));
            hasSource |= std::ranges::any_of(timeline.lines, [](const LineTimeline::Line& line) {
                return !line.place.file.empty() && !line.place.source.empty();
            });
        }
        const int digit = fontMetrics().horizontalAdvance('0');
        setColumnWidth(0, std::clamp(widestName + 5 * digit, 24 * digit, 70 * digit));
        headerItem()->setText(columnCount() - 1, hasSource ? textOf(indent, indent, "Source") : QString());
    }

    void refresh()
    {
        NamedRuns compared = m_session.comparedSteps();
        std::erase_if(compared, [](const NamedRun& each) { return !each.run->lines(); });
        updateColumns(compared);

        const LinePalette palette(pointersTo(compared));
        const std::vector<Row> rows = rowsAt(pointersTo(compared), m_session.cursor());
        while (std::cmp_greater(topLevelItemCount(), rows.size()))
            delete topLevelItem(topLevelItemCount() - 1);
        for (int index = 0; index < std::ssize(rows); ++index) {
            const auto& [place, figures] = rows[index];
            if (index == topLevelItemCount()) {
                auto* const item = new QTreeWidgetItem(this);
                for (int column = 1; column < columnCount() - 1; ++column)
                    item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
                item->setFont(columnCount() - 1, QFontDatabase::systemFont(QFontDatabase::FixedFont));
            }
            QTreeWidgetItem& item = *topLevelItem(index);
            int column = 0;
            item.setData(column, Qt::DecorationRole, palette.colourOf(place, colours()));
            item.setToolTip(column, toolTipOf(place.file.empty() ? textOf(describe(place))
                                                                 : textOf(place.file, ":", place.line,
                                                                          ", in ", place.function)));
            item.setText(column++, textOf(describe(place)));
            for (const auto& [bytes, perStep] : std::span(figures).first(compared.size())) {
                item.setText(column++, bytes > 0 ? textOf(formatBytes(bytes)) : QString());
                item.setText(column++, perStep > 0 ? signedBytes(perStep) : QString());
            }
            item.setText(column, place.file.empty() || place.source.empty() ? QString()
                                                                            : indent + textOf(place.source));
        }
    }

    const Session& m_session;
    QStringList m_headings;
};

} // namespace

QWidget* makeLineTable(const Session& session)
{
    return new LineTable(session);
}

} // namespace astarscope::ui
