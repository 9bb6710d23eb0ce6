#pragma once

#include "ui/model/run_facts.h"

#include <QObject>

#include <memory>

namespace astarscope::ui {

/// The runs on show, and the one cursor that drives every view of them.
class Session : public QObject {
    Q_OBJECT

public:
    enum class Start {
        AtBeginning, ///< The views uncover the runs as the cursor advances.
        AtEnd,       ///< The cursor keeps up with the newest step until it is moved.
    };

    /// Replaces the runs with `count` empty ones, and puts the last in focus.
    void reset(int count, Start start);

    /// Throws InputError, having kept the records before the bad one.
    void append(int index, std::vector<Record> records);

    Runs runs() const;

    /// The runs as they are now, safe to read on another thread.
    std::vector<std::shared_ptr<const Run>> snapshot() const;

    /// The run that the map and the statistics show; null if there is none.
    const Run* focusedRun() const { return m_runs.empty() ? nullptr : m_runs[m_focus].get(); }
    int focus() const { return m_focus; }
    void setFocus(int index);

    std::int32_t cursor() const { return m_cursor; }
    void setCursor(std::int32_t position);
    void followEnd();

    /// The cursor, or the focused run's last position if the cursor is past it.
    std::int32_t focusedPosition() const;

    /// The furthest that the cursor has been.
    std::int32_t uncovered() const { return m_uncovered; }
    std::int32_t lastPosition() const;

signals:
    /// The runs, the focus or the cursor changed.
    void changed();

private:
    void moveCursor(std::int32_t position);

    std::vector<std::shared_ptr<Run>> m_runs;
    int m_focus = 0;
    std::int32_t m_cursor = 0;
    std::int32_t m_uncovered = 0;
    bool m_followsEnd = false;
};

/// Calls `refresh` after the session changes, once however many changes come in one turn of the event loop.
void refreshWith(const Session& session, QObject* view, const std::function<void()>& refresh);

} // namespace astarscope::ui
