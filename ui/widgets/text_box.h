#pragma once

#include <QColor>
#include <QFont>
#include <QRectF>
#include <QString>

#include <vector>

class QPainter;

namespace astarscope::ui {

/// A piece of text with its place worked out, so that a figure can be checked before it is drawn.
struct TextBox {
    QString text;
    QRectF rect;
    QColor colour;
    bool readsUpwards = false;
};

QSizeF sizeOfText(const QString& text, const QFont& font);

/// Cut in the middle if it is wider.
QString fittedText(const QString& text, const QFont& font, double width);

void paintTexts(QPainter& painter, const std::vector<TextBox>& texts, const QFont& font);

QFont scaled(QFont font, double factor, QFont::Weight weight = QFont::Normal);

} // namespace astarscope::ui
