#pragma once

#include <QDockWidget>
#include <QMainWindow>

namespace astarscope::ui {

/// A part of a screen that takes room only while it has something to show and the user has not closed it.
class Panel : public QDockWidget {
    Q_OBJECT

public:
    Panel(const QString& title, QWidget* content, bool needsHeading);

    void setHasContent(bool hasContent);
    /// Checked unless the user has closed it.
    QAction* switchAction() const { return m_switch; }

    /// Locked, it has a plain heading, or none if its tab names it. Otherwise it can be moved, floated and
    /// closed.
    void updateTitleBar(bool isLocked, bool hasTab);

signals:
    void appeared();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    friend class PanelArea;

    void showIfWanted();

    QAction* m_switch;
    QWidget* m_heading;
    QWidget* m_noHeading;
    bool m_needsHeading;
    bool m_hasContent = true;
};

/// Panels around a centre.
class PanelArea : public QMainWindow {
    Q_OBJECT

public:
    PanelArea();

    Panel* add(const QString& title, QWidget* content, bool needsHeading = true);
    const QList<Panel*>& panels() const { return m_panels; }
    void setLocked(bool isLocked);

    /// `place` puts each panel where a new user finds it. It is called now, and by resetLayout().
    void arrangeBy(std::function<void()> place);
    /// Opens all panels, too.
    void resetLayout();

    /// Under what is at that edge already. Several panels become tabs.
    void dock(Qt::DockWidgetArea edge, const QList<Panel*>& tabs);

    /// The size that a panel gets when it first appears, as a share of this area's, within limits.
    void prefer(Panel* panel, Qt::Orientation orientation, double share, int least, int most);

    QByteArray saveLayout();
    /// It takes hold when the area is first shown, since Qt would squeeze it into the size that it has
    /// before.
    void restoreLayout(const QByteArray& layout);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Size {
        Panel* panel;
        Qt::Orientation orientation;
        double share;
        int least;
        int most;
        bool isApplied = false;
    };

    /// Qt's record of a layout cannot tell a panel that is closed from one that is empty.
    void withAllPanelsFilled(const std::function<void()>& work);
    void restoreOnFirstShow();
    void applyTitlesAndSizes();

    QList<Panel*> m_panels;
    std::function<void()> m_place;
    std::vector<Size> m_sizes;
    QByteArray m_storedLayout;
    bool m_wasShown = false;
    bool m_isRestored = false;
    bool m_isLocked = true;
};

} // namespace astarscope::ui
