#include "ui/widgets/notice_bar.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QAction>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace astarscope::ui {

NoticeBar::NoticeBar() : m_label(makeNote()), m_offer(new QPushButton)
{
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_offer->setObjectName("offer");
    connect(m_offer, &QPushButton::clicked, this, [this] {
        const auto accept = m_accept; // It may replace the notice.
        accept();
    });
    QAction* const dismiss = makeAction(this, "Dismiss", {}, [this] { hide(); });
    dismiss->setIcon(iconOf(icons::close));
    makeRow(this, {.margins = {42, 5, 8, 5}}, {{m_label, 1}, m_offer, makeButton(dismiss)});
    hide();
}

QString NoticeBar::text() const
{
    return m_label->text();
}

void NoticeBar::setNotice(Tone tone, const QString& text, const QString& offer, std::function<void()> accept)
{
    m_tone = tone;
    m_label->setText(text);
    setToolTip({});
    m_offer->setText(offer);
    m_offer->setVisible(!offer.isEmpty());
    m_accept = std::move(accept);
    show();
    update();
}

void NoticeBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours().tinted(colours().of(m_tone), 0.14F));
    iconOf(m_tone).paint(&painter, {14, height() / 2 - 10, 20, 20});
}

} // namespace astarscope::ui
