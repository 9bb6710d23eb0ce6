#include "ui/widgets/notice_bar.h"

#include "ui/widgets/palette.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace astarscope::ui {

NoticeBar::NoticeBar(Tone tone) : m_label(new QLabel), m_offer(new QPushButton)
{
    m_label->setTextFormat(Qt::PlainText);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setWordWrap(true);
    m_label->setMinimumHeight(2 * fontMetrics().height()); // So that the map below holds still as it changes.
    m_offer->setObjectName("offer");
    m_offer->hide();
    connect(m_offer, &QPushButton::clicked, this, [this] {
        const auto accept = m_accept; // It may replace the notice.
        accept();
    });

    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(9, 2, 9, 2);
    layout->addWidget(m_label, 1);
    layout->addWidget(m_offer);

    QColor tint = tone == Tone::Error ? colours::alarm : colours::history;
    tint.setAlpha(45);
    QPalette tinted;
    tinted.setColor(QPalette::Window, tint);
    setPalette(tinted);
    setAutoFillBackground(true);

    if (tone == Tone::Error) {
        auto* const dismiss = new QPushButton(tr("Dismiss"));
        connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
        layout->addWidget(dismiss);
        hide();
    }
}

QString NoticeBar::text() const
{
    return m_label->text();
}

void NoticeBar::setNotice(const QString& text, const QString& offer, std::function<void()> accept)
{
    m_label->setText(text);
    setToolTip({});
    m_offer->setText(offer);
    m_offer->setVisible(!offer.isEmpty());
    m_accept = std::move(accept);
    show();
}

} // namespace astarscope::ui
