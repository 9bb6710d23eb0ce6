#include "ui/widgets/panel_area.h"

#include "ui/widgets/forms.h"

#include <QAction>
#include <QCloseEvent>
#include <QLabel>
#include <QTabBar>

namespace astarscope::ui {

Panel::Panel(const QString& title, QWidget* content, bool needsHeading)
    : QDockWidget(title),
      m_switch(new QAction(title, this)),
      m_heading(withRole("heading", new QLabel(title, this))),
      m_noHeading(new QWidget(this)),
      m_needsHeading(needsHeading)
{
    setObjectName(title + " dock");
    content->setAttribute(Qt::WA_StyledBackground);
    setWidget(content);
    m_heading->setContentsMargins(10, 7, 10, 2);
    m_heading->hide();
    m_noHeading->hide();
    makeRow(m_noHeading, {});
    m_switch->setCheckable(true);
    m_switch->setChecked(true);
    connect(m_switch, &QAction::toggled, this, &Panel::showIfWanted);
}

void Panel::setHasContent(bool hasContent)
{
    if (std::exchange(m_hasContent, hasContent) != hasContent)
        showIfWanted();
}

void Panel::updateTitleBar(bool isLocked, bool hasTab)
{
    QWidget* const title = !isLocked || isFloating()   ? nullptr
                           : hasTab || !m_needsHeading ? m_noHeading
                                                       : m_heading;
    if (title == titleBarWidget())
        return;
    setTitleBarWidget(title);
    m_heading->setVisible(title == m_heading);
    m_noHeading->setVisible(title == m_noHeading);
}

void Panel::closeEvent(QCloseEvent* event)
{
    m_switch->setChecked(false);
    event->accept();
}

void Panel::showIfWanted()
{
    setVisible(m_hasContent && m_switch->isChecked());
    emit appeared();
}

PanelArea::PanelArea()
{
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setContextMenuPolicy(Qt::NoContextMenu);
}

Panel* PanelArea::add(const QString& title, QWidget* content, bool needsHeading)
{
    auto* const panel = new Panel(title, content, needsHeading);
    panel->setParent(this);
    connect(panel, &Panel::appeared, this, &PanelArea::applyTitlesAndSizes, Qt::QueuedConnection);
    connect(panel, &Panel::dockLocationChanged, this, &PanelArea::applyTitlesAndSizes, Qt::QueuedConnection);
    m_panels << panel;
    return panel;
}

void PanelArea::setLocked(bool isLocked)
{
    m_isLocked = isLocked;
    applyTitlesAndSizes();
}

void PanelArea::arrangeBy(std::function<void()> place)
{
    m_place = std::move(place);
    resetLayout();
}

void PanelArea::resetLayout()
{
    m_sizes.clear();
    m_isRestored = false;
    withAllPanelsFilled([&] {
        for (Panel* panel : m_panels) {
            panel->setFloating(false);
            removeDockWidget(panel);
        }
        m_place();
        for (Panel* panel : m_panels) {
            panel->m_switch->setChecked(true);
            panel->show();
        }
    });
}

void PanelArea::dock(Qt::DockWidgetArea edge, const QList<Panel*>& tabs)
{
    addDockWidget(edge, tabs.front());
    for (qsizetype index = 1; index < tabs.size(); ++index)
        tabifyDockWidget(tabs[index - 1], tabs[index]);
}

void PanelArea::prefer(Panel* panel, Qt::Orientation orientation, double share, int least, int most)
{
    m_sizes.push_back({panel, orientation, share, least, most});
}

QByteArray PanelArea::saveLayout()
{
    if (m_wasShown)
        withAllPanelsFilled([this] { m_storedLayout = saveState(); });
    return m_storedLayout;
}

void PanelArea::restoreLayout(const QByteArray& layout)
{
    m_storedLayout = layout;
}

void PanelArea::showEvent(QShowEvent* /*event*/)
{
    QMetaObject::invokeMethod(this,
                              m_wasShown ? &PanelArea::applyTitlesAndSizes : &PanelArea::restoreOnFirstShow,
                              Qt::QueuedConnection);
}

void PanelArea::restoreOnFirstShow()
{
    if (!std::exchange(m_wasShown, true) && !m_storedLayout.isEmpty()) {
        withAllPanelsFilled([this] {
            m_isRestored = restoreState(m_storedLayout);
            for (Panel* panel : m_panels)
                panel->m_switch->setChecked(!panel->isHidden());
        });
    }
    applyTitlesAndSizes();
}

void PanelArea::withAllPanelsFilled(const std::function<void()>& work)
{
    for (Panel* panel : m_panels)
        panel->setVisible(panel->m_switch->isChecked());
    work();
    for (Panel* panel : m_panels)
        panel->showIfWanted();
}

void PanelArea::applyTitlesAndSizes()
{
    for (Panel* panel : m_panels) {
        const QList<QDockWidget*> others = tabifiedDockWidgets(panel);
        panel->updateTitleBar(m_isLocked, !std::ranges::all_of(others, &QWidget::isHidden));
    }
    for (QTabBar* tabs : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        tabs->setAccessibleName("Panels");
        tabs->setDrawBase(false);
    }
    for (Size& size : m_sizes) {
        if (!m_wasShown || !size.panel->isVisible() || std::exchange(size.isApplied, true))
            continue;
        const bool isWidth = size.orientation == Qt::Horizontal;
        if (m_isRestored && (isWidth ? size.panel->width() : size.panel->height()) >= size.least * 2 / 3)
            continue; // The user's own size, unless the panel was empty then and so never had one.
        const int whole = isWidth ? width() : height();
        QList<QDockWidget*> docks{size.panel};
        QList<int> sizes{std::clamp(qRound(size.share * whole), size.least, size.most)};
        // One that shares its column must give way, or Qt would shrink both.
        for (Panel* other : m_panels) {
            if (!isWidth && docks.size() == 1 && other != size.panel && !other->visibleRegion().isEmpty() &&
                other->x() == size.panel->x() && dockWidgetArea(other) == dockWidgetArea(size.panel)) {
                docks << other;
                sizes << std::max(1, other->height() + size.panel->height() - sizes.front());
            }
        }
        resizeDocks(docks, sizes, size.orientation);
    }
}

} // namespace astarscope::ui
