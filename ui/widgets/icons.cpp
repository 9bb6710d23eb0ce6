#include "ui/widgets/icons.h"

#include "ui/widgets/colours.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace astarscope::ui {
namespace {

using Ink = std::function<QColor(QIcon::State)>;

class IconEngine final : public QIconEngine {
public:
    IconEngine(Icon icon, Ink ink) : m_icon(icon), m_ink(std::move(ink)) {}

    QIconEngine* clone() const override { return new IconEngine(m_icon, m_ink); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        const QString ink =
            (mode == QIcon::Disabled ? colours().tinted(colours().muted, 0.5F) : m_ink(state)).name();
        const QString svg =
            QString(R"(<svg viewBox="0 0 20 20"><path d="%1" fill="%2" stroke="%3" stroke-width="1.5")"
                    R"( stroke-linecap="round" stroke-linejoin="round"/></svg>)")
                .arg(m_icon.path, m_icon.isFilled ? ink : "none", ink);
        const QString key = svg + QString::number(size.width());
        QPixmap picture;
        if (!QPixmapCache::find(key, &picture)) {
            picture = QPixmap(size);
            picture.fill(Qt::transparent);
            QPainter painter(&picture);
            QSvgRenderer(svg.toUtf8()).render(&painter);
            painter.end();
            QPixmapCache::insert(key, picture);
        }
        return picture;
    }

private:
    Icon m_icon;
    Ink m_ink;
};

} // namespace

QIcon iconOf(Icon icon)
{
    return QIcon(new IconEngine(icon, [](QIcon::State state) {
        return QColor(state == QIcon::On ? colours().accent : colours().text);
    }));
}

QIcon iconOnAccent(Icon icon)
{
    return QIcon(new IconEngine(icon, [](QIcon::State) { return QColor(colours().panel); }));
}

QIcon iconOf(Tone tone)
{
    constexpr std::array byTone{icons::note, icons::busy, icons::success, icons::warning, icons::failure};
    return QIcon(new IconEngine(byTone.at(static_cast<std::size_t>(tone)),
                                [tone](QIcon::State) { return colours().of(tone); }));
}

} // namespace astarscope::ui
