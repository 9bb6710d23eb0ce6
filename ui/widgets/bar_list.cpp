#include "ui/widgets/bar_list.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/text_box.h"

#include <QPainter>

namespace astarscope::ui {

void BarList::setBars(std::vector<Bar> bars)
{
    if (bars == m_bars)
        return;
    m_bars = std::move(bars);
    QStringList spoken;
    for (const Bar& bar : m_bars)
        spoken << bar.name + ' ' + bar.amount;
    setAccessibleDescription(spoken.join(", "));
    setFixedHeight(pitch() * static_cast<int>(m_bars.size()));
    update();
}

void BarList::paintEvent(QPaintEvent* /*event*/)
{
    constexpr double thickness = 6;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF line(0, 0, width(), fontMetrics().height());
    for (const Bar& bar : m_bars) {
        painter.setPen(colours().text);
        painter.drawText(line, Qt::AlignRight, bar.amount);
        painter.drawText(
            line, Qt::AlignLeft,
            fittedText(bar.name, font(), width() - 8 - fontMetrics().horizontalAdvance(bar.amount)));
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(colours().grid));
        painter.drawRoundedRect(QRectF(0, line.bottom() + 1, width(), thickness), 2, 2);
        painter.setBrush(bar.colour);
        if (bar.share > 0)
            painter.drawRoundedRect(
                QRectF(0, line.bottom() + 1, std::max(3.0, width() * std::min(bar.share, 1.0)), thickness), 2,
                2);
        line.translate(0, pitch());
    }
}

} // namespace astarscope::ui
