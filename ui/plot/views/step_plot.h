#pragma once

#include "ui/plot/plot_scales.h"
#include "ui/plot/views/live_plot.h"

namespace astarscope::ui {

class Player;
class Session;

/// The live plot of memory per step. A click, or a drag of the cursor, seeks; any other drag measures a
/// range; the wheel zooms; and a drag with another button pans.
class StepPlot : public LivePlot {
    Q_OBJECT

public:
    StepPlot(Session& session, Player& player);

    const PlotScales& scales() const { return m_scales; }
    void setScales(const PlotScales& scales);
    Axis axis() const;

    /// While it follows, the view grows with the runs or, if zoomed, keeps the cursor in sight.
    bool isFollowing() const { return m_isFollowing; }
    void setFollowing(bool isFollowing);
    void resetView();
    /// Zooms and scales as another plot of the same session does.
    void takeViewOf(const StepPlot& other);

    /// The values under the pointer or at the cursor, or the change over the range.
    QString readout() const;

    /// Where a run's OOM mark is drawn.
    QPointF markOf(int run) const;

signals:
    void viewChanged();
    void oomClicked(int run, QPoint globalPosition);

protected:
    Chart build(const ChartLook& look) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Gesture { None, Click, Scrub, Measure, Pan };
    using Range = std::pair<std::int32_t, std::int32_t>;

    void refresh();
    bool isZoomed() const { return m_scales.xMax.has_value(); }
    void showSteps(std::optional<double> first, std::optional<double> last);
    void zoomAbout(double position, double factor);
    void slide(double fractions);
    void setRange(std::optional<Range> range);
    std::int32_t stepAt(double x) const;
    std::optional<int> oomAt(QPointF position) const;

    Session& m_session;
    Player& m_player;
    PlotScales m_scales;
    bool m_isFollowing = true;
    bool m_isFrozenWhole = false; ///< It was not zoomed when it stopped following.
    /// The session's revision, how far it was uncovered, and its focus.
    std::tuple<std::int64_t, std::int32_t, int> m_drawn;
    Gesture m_gesture = Gesture::None;
    double m_pressedX = 0;
    std::optional<std::int32_t> m_hovered;
    std::optional<Range> m_range;
};

} // namespace astarscope::ui
