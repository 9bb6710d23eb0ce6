#include "ui/widgets/icons.h"

#include "ui/widgets/colours.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace astarscope::ui {
namespace {

struct Drawing {
    Icon icon;
    const char* path; ///< In SVG's notation, within a square of 20.
    bool isFilled = false;
};

constexpr std::array drawings{
    Drawing{Icon::Search,
            "M3 16h4V9h6V4h3 M3 16m-1.2 0a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0 M14.5 1.8L17 4l-2.5 2.2"},
    Drawing{Icon::Train, "M3 3v14h14 M6 5c1 6 4 8.5 11 9"},
    Drawing{Icon::Profile, "M3 16.5L17 3v13.5z M3 16.5l14-8.5 M3 16.5l14-4"},
    Drawing{Icon::Compare, "M3 3v14 M3 4.5h14v3.5H3 M3 12h6v3.5H3"},
    Drawing{Icon::Add, "M10 4.5v11 M4.5 10h11"},
    Drawing{Icon::Remove, "M4.5 10h11"},
    Drawing{Icon::Copy, "M7 7h9.5v9.5H7z M13 4V3.5H3.5V13H4"},
    Drawing{Icon::Open, "M2.5 15.5v-11h5l2 2h8v9z"},
    Drawing{Icon::Export, "M10 12.5V3 M6.5 6.5L10 3l3.5 3.5 M3.5 12v4.5h13V12"},
    Drawing{Icon::Play, "M6 4l10 6-10 6z", true},
    Drawing{Icon::Pause, "M5.5 4.5h2v11h-2z M12.5 4.5h2v11h-2z", true},
    Drawing{Icon::Stop, "M5.5 5.5h9v9h-9z", true},
    Drawing{Icon::First, "M4.5 5v10 M15.5 5.5L8.5 10l7 4.5z", true},
    Drawing{Icon::Last, "M15.5 5v10 M4.5 5.5l7 4.5-7 4.5z", true},
    Drawing{Icon::Back, "M12.5 5l-5 5 5 5"},
    Drawing{Icon::Forward, "M7.5 5l5 5-5 5"},
    Drawing{Icon::Down, "M5 7.5l5 5 5-5"},
    Drawing{Icon::Resume, "M4 10a6 6 0 1 0 2-4.5 M5.5 2.5V6H9"},
    Drawing{Icon::Live, "M2 10h3.5l2.5-6 4 12 2.5-6H18"},
    Drawing{Icon::Pin, "M7 3h6 M8 3v5l-3 4h10l-3-4V3 M10 12v5.5"},
    Drawing{Icon::Inspect, "M5 3l10 7.5-4.7.8L8 16z"},
    Drawing{Icon::Start,
            "M4.5 10a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M9.3 10a.7 .7 0 1 0 1.4 0a.7 .7 0 1 0-1.4 0"},
    Drawing{Icon::Goal, "M10 3l2.1 4.7 5.1.5-3.8 3.4 1.1 5L10 14l-4.5 2.6 1.1-5-3.8-3.4 5.1-.5z"},
    Drawing{Icon::Wall, "M3 4.5h14v11H3z M3 10h14 M8 4.5V10 M12 10v5.5"},
    Drawing{Icon::Cost, "M2 16L8 5l3.5 6.4L13.5 8 18 16z M6 8.7l2 1.6 1.8-1.8"},
    Drawing{Icon::Erase, "M8 16l-4.5-4.5 8-8 5.5 5.5-7 7z M7 8l5.5 5.5 M10 16h7"},
    Drawing{Icon::Layers, "M10 3l7.5 4.2L10 11.4 2.5 7.2z M2.5 12l7.5 4.3 7.5-4.3"},
    Drawing{Icon::SideBySide, "M2.5 4.5h15v11h-15z M10 4.5v11"},
    Drawing{Icon::ZoomIn,
            "M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M12.5 12.5L17 17 M6.5 8.5h4 M8.5 6.5v4"},
    Drawing{Icon::ZoomOut, "M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0 M12.5 12.5L17 17 M6.5 8.5h4"},
    Drawing{Icon::Fit, "M3 7.5v-4h4 M13 3.5h4v4 M17 12.5v4h-4 M7 16.5H3v-4"},
    Drawing{Icon::Close, "M5.5 5.5l9 9 M14.5 5.5l-9 9"},
    Drawing{Icon::Note, "M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0 M10 9.5v4 M10 6.5v.1"},
    Drawing{Icon::Busy, "M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0 M10 6v4l3 2"},
    Drawing{Icon::Success, "M2.5 10a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0 M6.5 10.3l2.5 2.5 4.5-5.3"},
    Drawing{Icon::Warning, "M10 3l8 13.5H2z M10 8.5v3.5 M10 14.3v.1"},
    Drawing{Icon::Failure, "M7 2.5h6L17.5 7v6L13 17.5H7L2.5 13V7z M7.3 7.3l5.4 5.4 M12.7 7.3l-5.4 5.4"},
};

using Ink = std::function<QColor(QIcon::State)>;

class IconEngine final : public QIconEngine {
public:
    IconEngine(Icon icon, Ink ink)
        : m_drawing(*std::find_if(drawings.begin(), drawings.end(),
                                  [&](const Drawing& drawing) { return drawing.icon == icon; })),
          m_ink(std::move(ink))
    {
    }

    QIconEngine* clone() const override { return new IconEngine(m_drawing.icon, m_ink); }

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
                .arg(m_drawing.path, m_drawing.isFilled ? ink : "none", ink);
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
    const Drawing& m_drawing;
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
    constexpr std::array icons{Icon::Note, Icon::Busy, Icon::Success, Icon::Warning, Icon::Failure};
    return QIcon(new IconEngine(icons.at(static_cast<std::size_t>(tone)),
                                [tone](QIcon::State) { return colours().of(tone); }));
}

} // namespace astarscope::ui
