#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QPushButton;

namespace astarscope::ui {

/// A line of plain text across the window, with at most one thing to do about it.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    enum class Tone { Plain, Error };

    explicit NoticeBar(Tone tone);

    QString text() const;
    void setNotice(const QString& text, const QString& offer = {}, std::function<void()> accept = {});

private:
    QLabel* m_label;
    QPushButton* m_offer;
    std::function<void()> m_accept;
};

} // namespace astarscope::ui
