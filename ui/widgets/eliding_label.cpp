#include "ui/widgets/eliding_label.h"

#include <QPainter>

namespace astarscope::ui {

ElidingLabel::ElidingLabel(QPalette::ColorRole ink) : m_ink(ink)
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
}

void ElidingLabel::setText(const QString& text)
{
    if (std::exchange(m_text, text) == text)
        return;
    setAccessibleName(text);
    update();
}

void ElidingLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(palette().color(m_ink));
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignVCenter,
                     fontMetrics().elidedText(m_text, Qt::ElideRight, width()));
}

} // namespace astarscope::ui
