#pragma once

#include "ui/common/tone.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace astarscope::ui {

/// A warning or an error across the window, in plain text, with at most one thing to do about it.
class NoticeBar : public QWidget {
    Q_OBJECT

public:
    NoticeBar();

    QString text() const;
    void setNotice(Tone tone, const QString& text, const QString& offer = {},
                   std::function<void()> accept = {});

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Neutral;
    QLabel* m_label;
    QPushButton* m_offer;
    std::function<void()> m_accept;
};

} // namespace astarscope::ui
