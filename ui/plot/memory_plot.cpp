#include "ui/plot/memory_plot.h"

#include "ui/model/player.h"
#include "ui/model/session.h"
#include "ui/plot/epoch_chart.h"

#include <qcustomplot.h>

#include <QCheckBox>

namespace astarscope::ui {

MemoryPlot::MemoryPlot(Session& session, Player& player)
    : m_session(session),
      m_player(player),
      m_plot(new QCustomPlot),
      m_logSteps(new QCheckBox(tr("Log steps")))
{
    m_plot->setAccessibleName(tr("Memory per step"));
    m_plot->setMinimumSize(320, 170);
    m_plot->installEventFilter(this);
    auto* const logMemory = new QCheckBox(tr("Log memory"));

    auto* const switches = new QVBoxLayout;
    switches->addWidget(m_logSteps);
    switches->addWidget(logMemory);
    switches->addStretch();
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(m_plot, 1);
    layout->addLayout(switches);

    connect(m_logSteps, &QCheckBox::clicked, this, [this](bool isOn) {
        m_scales.logSteps = isOn;
        refresh();
    });
    connect(logMemory, &QCheckBox::clicked, this, [this](bool isOn) {
        m_scales.logMemory = isOn;
        refresh();
    });
    connect(m_plot, &QCustomPlot::mousePress, this, &MemoryPlot::seekTo);
    connect(m_plot, &QCustomPlot::mouseMove, this, &MemoryPlot::seekTo);
    refreshWith(session, this, [this] { refresh(); });
}

bool MemoryPlot::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange ||
        event->type() == QEvent::Show)
        QMetaObject::invokeMethod(this, &MemoryPlot::refresh, Qt::QueuedConnection);
    return QWidget::eventFilter(watched, event);
}

void MemoryPlot::refresh()
{
    const Runs runs = m_session.runs();
    m_logSteps->setChecked(usesLogSteps(runs, m_scales));
    m_plot->setBufferDevicePixelRatio(devicePixelRatioF()); // QCustomPlot reads it only once by itself.
    const ChartLook look{.font = font(),
                         .paper = palette().color(QPalette::Base),
                         .ink = palette().color(QPalette::Text),
                         .size = m_plot->size()};
    const bool isPerEpoch = hasTraining(runs);
    m_logSteps->setEnabled(!isPerEpoch);
    setWindowTitle(isPerEpoch ? tr("Memory per epoch") : tr("Memory per step"));
    if (isPerEpoch) {
        buildEpochChart(*m_plot, runs, m_scales.logMemory, look);
        m_plot->replot();
        return;
    }
    buildMemoryChart(*m_plot, runs, m_session.uncovered(), m_scales, look);

    auto* const cursor = new QCPItemStraightLine(m_plot);
    const double position = std::max<double>(m_session.cursor(), m_plot->xAxis->range().lower);
    cursor->point1->setCoords(position, m_plot->yAxis->range().lower);
    cursor->point2->setCoords(position, m_plot->yAxis->range().upper);
    cursor->setPen(palette().color(QPalette::Highlight));
    m_plot->replot();
}

void MemoryPlot::seekTo(const QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        m_player.seek(qRound(std::clamp<double>(m_plot->xAxis->pixelToCoord(event->position().x()), 0,
                                                m_session.lastPosition())));
}

} // namespace astarscope::ui
