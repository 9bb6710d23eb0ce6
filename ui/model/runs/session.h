#pragma once

#include "ui/model/runs/named_run.h"

#include <QObject>

#include <memory>

namespace astarscope {
struct Explanation;
}

namespace astarscope::ui {

class Pacer;

/// Names a place in a session for as long as its run is there.
using RunId = int;

/// The runs on show, and the one cursor that drives every view of them.
class Session : public QObject {
    Q_OBJECT

public:
    enum class Start {
        AtBeginning, ///< The views uncover the runs as the cursor advances.
        Live,        ///< That, and their jobs go no further than the cursor has asked for.
        AtEnd,       ///< The cursor keeps up with the newest step until it is moved.
        InPlace,     ///< That, and each old run stays on show until its successor is set.
    };

    struct Entry {
        RunId id = 0;
        std::shared_ptr<Run> run = std::make_shared<Run>();
        bool isPinned = false;
        bool wasMadeHere = false;
        bool awaitsSuccessor = false;      ///< Its run is an old one, left on show in place.
        std::optional<std::size_t> detail; ///< Which search of a training; the latest if unset.
        std::shared_ptr<const std::vector<Record>> records; ///< Of an ended run that no file holds yet.
        bool awaitsPin = false; ///< It was live when it was pinned, and is running to its end.
        QString givenName;
        std::optional<int> keptColour;                  ///< From when it was pinned or named.
        std::shared_ptr<const Run> lines;               ///< Of a traced training, the part that is on show.
        std::shared_ptr<const Explanation> explanation; ///< Of a run on the Profile screen.

        bool canBePinned() const { return run->end() && !awaitsSuccessor; }

        /// What the cursor moves through: the run itself, its lines, or one search of a training that has
        /// any.
        std::shared_ptr<const Run> steps() const;
    };

    /// Replaces all but the pinned runs with `count` empty ones, and puts the last in focus.
    std::vector<RunId> reset(int count, Start start, bool areMadeHere);

    void setRun(RunId id, std::shared_ptr<Run> run);
    /// Throws InputError, having kept the records before the bad one.
    void append(RunId id, std::vector<Record> records);
    void setRecords(RunId id, std::shared_ptr<const std::vector<Record>> records);

    const std::vector<Entry>& entries() const { return m_entries; }
    Runs runs() const; ///< Each entry's steps().
    Runs trainings() const;

    /// One for each entry: its whole run, or its steps(), under the same name and colour.
    const NamedRuns& namedRuns() const { return m_named; }
    NamedRuns namedSteps() const;
    /// At most two of those, in their order: the one in focus and a neighbour.
    NamedRuns comparedSteps() const;
    /// An empty name brings back the automatic one.
    void rename(int index, const QString& name, std::optional<int> colour = std::nullopt);

    /// The entry that the map and the statistics show. Both are null if there is none.
    const Entry* focusedEntry() const { return m_entries.empty() ? nullptr : &m_entries[m_focus]; }
    const Run* focusedRun() const { return m_entries.empty() ? nullptr : m_entries[m_focus].steps().get(); }
    int focus() const { return m_focus; }
    void setFocus(int index);

    /// A run from before the last reset leaves when it is unpinned. A live one is let go, and pinned at its
    /// end.
    void setPinned(int index, bool isPinned);
    void removePinned();

    void setProfile(int index, std::shared_ptr<const Run> lines,
                    std::shared_ptr<const Explanation> explanation);

    void showKeptSearch(int index, std::size_t detail);
    /// Turns each training that kept a search of this epoch to it, and says whether any did.
    bool showEpoch(std::int32_t epoch);

    std::int32_t cursor() const { return m_cursor; }
    /// While the session is live, a position that is yet to come is reached as soon as the jobs get there.
    void setCursor(std::int32_t position);
    void followEnd();
    /// Where the cursor is, or is on its way to.
    std::int32_t destination() const { return isLive() ? m_destination : m_cursor; }

    /// What the jobs of a live session wait on; otherwise null.
    const std::shared_ptr<Pacer>& pacer() const { return m_pacer; }
    bool isLive() const { return m_pacer != nullptr; }
    /// Lets the jobs run to their ends at full speed. The cursor stays.
    void endLive();

    /// The cursor, or the focused run's last position if the cursor is past it.
    std::int32_t focusedPosition() const;

    /// The furthest that the cursor has been.
    std::int32_t uncovered() const { return m_uncovered; }
    std::int32_t lastPosition() const;
    /// The same, but with an estimate for live runs.
    std::int32_t expectedLastPosition() const;

    /// Rises whenever the runs change, and not when only the cursor or the focus does.
    std::int64_t revision() const { return m_revision; }

signals:
    /// The runs, the focus or the cursor changed.
    void changed();

private:
    Entry& entryOf(RunId id);
    void revise();
    void moveCursor();

    std::vector<Entry> m_entries;
    NamedRuns m_named;
    RunId m_firstCurrentId = 0;
    RunId m_nextId = 0;
    int m_focus = 0;
    std::int32_t m_cursor = 0;
    std::int32_t m_uncovered = 0;
    std::int64_t m_revision = 0;
    std::int32_t m_destination = 0;
    std::shared_ptr<Pacer> m_pacer;
};

/// Calls `refresh` after the session changes, once however many changes come in one turn of the event loop.
void refreshWith(const Session& session, QObject* view, const std::function<void()>& refresh);

} // namespace astarscope::ui
