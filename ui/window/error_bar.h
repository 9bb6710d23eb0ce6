#pragma once

#include "ui/common/tone.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;

namespace astarscope::ui {

struct Workbench;

/// Tells of errors and warnings until the user goes on, and offers a way out where there is one.
class ErrorBar : public QWidget {
    Q_OBJECT

public:
    explicit ErrorBar(Workbench& workbench);

    QString text() const;

private:
    void setNotice(Tone tone, const QString& text, const QString& offer = {},
                   std::function<void()> accept = {});
    void warn(const QStringList& warnings);
    void checkReading();
    void paintEvent(QPaintEvent* event) override;

    Workbench& m_workbench;
    Tone m_tone = Tone::Neutral;
    QLabel* m_label;
    QPushButton* m_offer;
    std::function<void()> m_accept;
};

} // namespace astarscope::ui
