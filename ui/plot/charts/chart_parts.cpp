#include "ui/plot/charts/chart_parts.h"

#include "core/memory/size_rules.h"
#include "ui/common/wording.h"
#include "ui/widgets/text_box.h"

#include <cmath>
#include <numeric>

namespace astarscope::ui {

void MemoryExtent::include(const RunStart& start, std::int64_t floor, std::int64_t peak, bool budgetMatters)
{
    const bool showsBudget = budgetMatters || start.budget / 4 <= peak;
    m_highest = std::max(m_highest, static_cast<double>(showsBudget ? std::max(start.budget, peak) : peak));
    m_lowest = std::min(m_lowest, std::max(1024.0, static_cast<double>(floor)));
    m_kinds.insert(start.memory);
}

Axis MemoryExtent::axis(const PlotScales& scales) const
{
    Axis axis{.first = scales.logMemory ? std::min(m_lowest, m_highest) / 8 : 0,
              .last = m_highest * (scales.logMemory ? 3 : 1.08),
              .isLogarithmic = scales.logMemory,
              .title = m_kinds.size() == 1 ? capitalised(textOf(nameOf(*m_kinds.begin())))
                                           : "Host and GPU memory"};
    axis.limitTo(scales.yMin, scales.yMax);
    const std::int64_t unit = scales.logMemory            ? mebibyte
                              : axis.last >= 2 * gibibyte ? gibibyte
                              : axis.last >= 2 * mebibyte ? mebibyte
                                                          : kibibyte;
    axis.unit = static_cast<double>(unit);
    axis.unitName = textOf(formatBytes(unit)).section(' ', 1);
    return axis;
}

bool areApart(const Chart& chart, double lower, double upper)
{
    const auto height = [&](double value) { return std::clamp(chart.y.fractionOf(value), 0.0, 1.0); };
    return height(upper) - height(lower) > 0.012;
}

void addOwnerStack(Chart& chart, const Colours& theme,
                   const std::vector<std::pair<double, OwnerBytes>>& samples, bool isStepped)
{
    std::multimap<double, LegendEntry, std::greater<>> bySize; // A short legend keeps the largest.
    for (auto top = static_cast<int>(enumCount<Owner>) - 1; top >= 0; --top) {
        const auto owner = static_cast<Owner>(top);
        Curve area{{}, {.colour = theme.of(owner), .isArea = true}, isStepped};
        double size = 0;
        bool isInSight = false;
        for (const auto& [position, byOwner] : samples) {
            const double upper = std::accumulate(byOwner.bytes.begin(), byOwner.bytes.begin() + top + 1, 0.0);
            area.points << QPointF(position, upper);
            size += static_cast<double>(byOwner[owner]);
            isInSight = isInSight || (byOwner[owner] > 0 &&
                                      areApart(chart, upper - static_cast<double>(byOwner[owner]), upper));
        }
        if (size > 0)
            chart.curves.push_back(area);
        if (isInSight)
            bySize.emplace(size, LegendEntry{textOf(describe(owner)), area.stroke});
    }
    for (const auto& [size, entry] : bySize)
        chart.legend.push_back(entry);
}

void addBudgets(Chart& chart, const ChartRequest& request)
{
    std::set<std::int64_t> budgets;
    for (const NamedRun& each : request.runs) {
        if (each.run->start() && request.wants("budget"))
            budgets.insert(each.run->start()->budget);
    }
    const Stroke stroke{request.look.colours->muted, 0.5, Qt::DashLine};
    QString previous;
    for (const std::int64_t budget : budgets) {
        const QString text = textOf("budget ", formatBytes(budget));
        const auto level = static_cast<double>(budget);
        if (level > chart.y.last) {
            if (previous.isEmpty())
                chart.labels.push_back(
                    {{text + ", above the plot", text + " ↑"},
                     QPolygonF{QPointF(chart.x.first, chart.y.last), QPointF(chart.x.at(0.7), chart.y.last)},
                     stroke.colour,
                     Qt::AlignTop | Qt::AlignRight});
            return;
        }
        if (std::exchange(previous, text) == text)
            continue;
        const QPolygonF line{{chart.x.first, level}, {chart.x.last, level}};
        chart.curves.push_back({line, stroke});
        chart.labels.push_back({{text},
                                QPolygonF{line.front()} + anchorsAlong(chart, line),
                                stroke.colour,
                                Qt::AlignTop | Qt::AlignRight,
                                stroke});
    }
}

void addOomMark(Chart& chart, const Colours& theme, QPointF place)
{
    chart.curves.push_back({QPolygonF{place}, {theme.failure, 1, Qt::NoPen, Stroke::Mark::Cross}});
}

QPolygonF anchorsAlong(const Chart& chart, const QPolygonF& line, bool isStepped)
{
    QPolygonF anchors;
    if (line.isEmpty())
        return anchors;
    const double first = std::max(0.0, chart.x.fractionOf(line.front().x()));
    const double last = std::min(1.0, chart.x.fractionOf(line.back().x()));
    for (const double share : {1.0, 0.8, 0.6, 0.4, 0.2}) {
        const double x = chart.x.at(std::lerp(first, last, share) - 1e-9);
        const auto next =
            std::find_if(line.begin() + 1, line.end(), [&](QPointF point) { return point.x() >= x; });
        const QPointF before = next[-1];
        const bool isBetween = next != line.end() && !isStepped && next->x() > before.x();
        anchors << QPointF(
            x, isBetween ? std::lerp(before.y(), next->y(), (x - before.x()) / (next->x() - before.x()))
                         : before.y());
    }
    return anchors;
}

QString nameIn(const ChartRequest& request, const NamedRun& run)
{
    return fittedText(run.name, request.look.font, 0.4 * request.look.size.width());
}

QColor colourIn(const ChartRequest& request, const NamedRun& run)
{
    return request.look.colours->ofRun(run.colour.value_or(0));
}

QColor sharedColourIn(const ChartRequest& request)
{
    return request.runs.size() == 1 ? colourIn(request, request.runs.front())
                                    : QColor(request.look.colours->text);
}

} // namespace astarscope::ui
