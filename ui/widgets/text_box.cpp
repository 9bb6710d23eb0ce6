#include "ui/widgets/text_box.h"

#include <QPainter>

#include <cmath>

namespace astarscope::ui {
namespace {

/// Fonts differ widely in the room that they ask for above and below their letters.
double lineHeightOf(const QFont& font)
{
    return std::ceil(1.2 * QFontInfo(font).pixelSize());
}

} // namespace

QSizeF sizeOfText(const QString& text, const QFont& font)
{
    const QFontMetricsF metrics(font);
    QSizeF size(0, 0);
    for (const QString& line : text.split('\n'))
        size = {std::max(size.width(), std::ceil(metrics.horizontalAdvance(line))),
                size.height() + lineHeightOf(font)};
    return size;
}

QString fittedText(const QString& text, const QFont& font, double width)
{
    return QFontMetricsF(font).elidedText(text, Qt::ElideMiddle, std::floor(width));
}

void paintTexts(QPainter& painter, const std::vector<TextBox>& texts, const QFont& font)
{
    const double lineHeight = lineHeightOf(font);
    for (const TextBox& box : texts) {
        painter.save();
        painter.setFont(font);
        painter.setPen(box.colour);
        painter.translate(box.readsUpwards ? box.rect.bottomLeft() : box.rect.topLeft());
        painter.rotate(box.readsUpwards ? -90 : 0);
        double baseline = 0.78 * lineHeight;
        for (const QString& line : box.text.split('\n')) {
            painter.drawText(QPointF(0, baseline), line);
            baseline += lineHeight;
        }
        painter.restore();
    }
}

QFont scaled(QFont font, double factor, QFont::Weight weight)
{
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * factor));
    font.setWeight(weight);
    return font;
}

} // namespace astarscope::ui
