#include "ui/widgets/glyphs.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>

namespace astarscope::ui {
namespace {

/// In a square from -8 to 8.
QPainterPath outlineOf(Glyph glyph)
{
    QPainterPath path;
    const auto addArrow = [&](double from, double to, double halfHeight) {
        path.addPolygon(QPolygonF({{from, -halfHeight}, {to, 0}, {from, halfHeight}}));
    };
    const double side = glyph < Glyph::Play ? -1 : 1;
    if (glyph == Glyph::Play) {
        addArrow(-4, 7, 6.5);
    } else if (glyph == Glyph::Pause) {
        path.addRect(-5, -6, 4, 12);
        path.addRect(1, -6, 4, 12);
    } else if (glyph == Glyph::Back || glyph == Glyph::Forward) {
        path.addRect(-4 * side - 1, -4, 2, 8);
        addArrow(-side, 6 * side, 4);
    } else {
        addArrow(-7 * side, -side, 5);
        addArrow(-side, 5 * side, 5);
        path.addRect(6 * side - 1, -5, 2, 10);
    }
    return path;
}

class GlyphEngine final : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : m_glyph(glyph) {}

    QIconEngine* clone() const override { return new GlyphEngine(m_glyph); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(rect).center());
        painter->scale(rect.width() / 16.0, rect.height() / 16.0);
        painter->fillPath(
            outlineOf(m_glyph),
            QGuiApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                             QPalette::ButtonText));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Glyph m_glyph;
};

} // namespace

QIcon iconOf(Glyph glyph)
{
    return QIcon(new GlyphEngine(glyph));
}

} // namespace astarscope::ui
