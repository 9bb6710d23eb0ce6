#include "ui/widgets/theme.h"

#include <QApplication>
#include <QStyle>
#include <QToolTip>

namespace astarscope::ui {
namespace {

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& text)
{
    QPalette palette(window, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::Highlight, 0x2f80c8);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, 0x8c8c8c);
    palette.setColor(QPalette::Mid, 0x8c8c8c);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, 0x8c8c8c);
    }
    return palette;
}

} // namespace

void applyTheme(Theme theme)
{
    static const QString systemStyle = QApplication::style()->name();
    static const QPalette systemPalette = QApplication::palette();
    const QString style = theme == Theme::System ? systemStyle : "fusion"; // Other styles ignore a palette.
    if (QApplication::style()->name() != style)
        QApplication::setStyle(style);
    QApplication::setPalette(theme == Theme::System  ? systemPalette
                             : theme == Theme::Light ? paletteOf(0xefefef, Qt::white, Qt::black)
                                                     : paletteOf(0x35363a, 0x222326, 0xe8e8e8));
    QToolTip::setPalette(QApplication::palette());
}

} // namespace astarscope::ui
