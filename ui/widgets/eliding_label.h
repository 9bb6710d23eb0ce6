#pragma once

#include <QWidget>

namespace astarscope::ui {

/// One line of plain text that takes whatever width it is given. Changing it lays nothing out, so it can
/// follow the cursor.
class ElidingLabel : public QWidget {
    Q_OBJECT
    Q_PROPERTY(QString text READ text)

public:
    explicit ElidingLabel(QPalette::ColorRole ink = QPalette::Text);

    const QString& text() const { return m_text; }
    void setText(const QString& text);

    QSize sizeHint() const override { return {0, fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_text;
    QPalette::ColorRole m_ink;
};

} // namespace astarscope::ui
