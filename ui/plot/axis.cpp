#include "ui/plot/axis.h"

#include "ui/common/wording.h"

#include <qcustomplot.h>

#include <cmath>

namespace astarscope::ui {
namespace {

void addTicks(std::vector<Tick>& ticks, const Axis& axis, double first, double last, int count)
{
    const QCPRange range(first / axis.unit, last / axis.unit);
    std::unique_ptr<QCPAxisTicker> ticker;
    if (axis.isLogarithmic && last > 10 * first) {
        ticker = std::make_unique<QCPAxisTickerLog>();
        count *= 2;
    } else {
        ticker = std::make_unique<QCPAxisTicker>();
        ticker->setTickStepStrategy(QCPAxisTicker::tssReadability);
    }
    ticker->setTickCount(axis.isWhole ? std::clamp(static_cast<int>(range.size()), 1, count) : count);
    QVector<double> values;
    ticker->generate(range, QLocale::c(), 'g', 6, values, nullptr, nullptr);
    for (const double value : values) {
        const bool isWhole = std::abs(value) < 1e15 &&
                             std::abs(value - std::round(value)) <= 1e-9 * std::min(1.0, range.size());
        if (isWhole || !axis.isWhole)
            ticks.push_back(
                {axis.fractionOf(value * axis.unit),
                 isWhole ? textOf(groupDigits(std::llround(value))) : QString::number(value, 'g', 6)});
    }
}

} // namespace

double Axis::fractionOf(double value) const
{
    if (isLogarithmic)
        return std::log(std::max(value / first, 1e-12)) / std::log(last / first);
    if (!breakAt)
        return (value - first) / (last - first);
    return value <= *breakAt ? (value - first) / (*breakAt - first) / 2
                             : 0.5 + (value - *breakAt) / (last - *breakAt) / 2;
}

double Axis::at(double fraction) const
{
    if (isLogarithmic)
        return first * std::pow(last / first, fraction);
    if (!breakAt)
        return std::lerp(first, last, fraction);
    return fraction <= 0.5 ? std::lerp(first, *breakAt, 2 * fraction)
                           : std::lerp(*breakAt, last, 2 * fraction - 1);
}

void Axis::limitTo(std::optional<double> lowest, std::optional<double> highest)
{
    if (lowest && (!isLogarithmic || *lowest > 0))
        first = *lowest;
    constexpr double largest = 1e200; // A loss that has diverged must not overflow the axis.
    first = std::max(first, -largest);
    last = std::min(highest.value_or(last), largest);
    if (last - first <= 1e-9 * std::abs(first) + 1 / largest)
        last = first + std::max(1.0, std::abs(first));
}

std::vector<Tick> ticksOf(const Axis& axis, int count)
{
    std::vector<Tick> ticks;
    if (axis.breakAt) {
        addTicks(ticks, axis, axis.first, *axis.breakAt, std::max(3, (count + 1) / 2));
        addTicks(ticks, axis, *axis.breakAt, axis.last, (count + 1) / 2);
    } else {
        addTicks(ticks, axis, axis.first, axis.last, count);
    }
    return ticks;
}

} // namespace astarscope::ui
