#include "ui/widgets/eliding_label.h"

#include <QPainter>

namespace astarscope::ui {

ElidingLabel::ElidingLabel(QPalette::ColorRole ink, Qt::Alignment alignment)
    : m_ink(ink), m_alignment(alignment)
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
    painter.drawText(rect(), m_alignment | Qt::AlignVCenter,
                     fontMetrics().elidedText(m_text, Qt::ElideRight, width()));
}

} // namespace astarscope::ui
