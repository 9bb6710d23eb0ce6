#include "ui/widgets/theme.h"

#include "ui/widgets/colours.h"

#include <QApplication>
#include <QFile>
#include <QToolTip>

namespace astarscope::ui {
namespace {

QPalette paletteOf(const Colours& theme)
{
    QPalette palette{QColor(theme.window), QColor(theme.window)};
    palette.setColor(QPalette::Base, theme.panel);
    palette.setColor(QPalette::AlternateBase, theme.window);
    palette.setColor(QPalette::ToolTipBase, theme.panel);
    palette.setColor(QPalette::Highlight, theme.selection);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Mid, theme.border);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.tinted(theme.muted, 0.55F));
    }
    return palette;
}

QString styleSheetOf(const Colours& theme)
{
    QFile file(":/resources/window.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
    for (const auto& [name, colour] : std::initializer_list<std::pair<const char*, QColor>>{
             {"@window", theme.window},
             {"@panel", theme.panel},
             {"@hover", theme.hover},
             {"@selection", theme.selection},
             {"@border", theme.border},
             {"@text", theme.text},
             {"@muted", theme.muted},
             {"@accent", theme.accent},
             {"@disabled", theme.tinted(theme.muted, 0.55F)}})
        sheet.replace(name, colour.name());
    return sheet.replace("@shade", theme.isDark ? "dark" : "light");
}

} // namespace

void applyTheme(Theme theme)
{
    static const bool isSystemDark = colours().isDark;
    const Colours& chosen =
        theme == Theme::Dark || (theme == Theme::System && isSystemDark) ? darkColours : lightColours;
    if (static bool isPrepared = false; !std::exchange(isPrepared, true)) {
        QApplication::setStyle("fusion"); // Other styles ignore a palette.
        QFont font = QApplication::font();
        font.setPixelSize(std::max(QFontInfo(font).pixelSize(), 13));
        QApplication::setFont(font);
    }
    QApplication::setPalette(paletteOf(chosen));
    QToolTip::setPalette(QApplication::palette());
    // The application's own sheet would have every widget polished once for each of its ancestors.
    const QString sheet = styleSheetOf(chosen);
    for (QWidget* window : QApplication::topLevelWidgets()) {
        if (window->inherits("QMainWindow") && !window->parentWidget() && window->styleSheet() != sheet)
            window->setStyleSheet(sheet);
    }
}

} // namespace astarscope::ui
