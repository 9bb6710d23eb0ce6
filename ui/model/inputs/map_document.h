#pragma once

#include "core/formats/map_file.h"
#include "ui/common/task_group.h"
#include "ui/model/inputs/problem.h"

#include <QUndoStack>

namespace astarscope::ui {

/// The map that the user has open: how it was read, its ends, and the edits to both. A file that cannot be
/// read leaves it as it was.
class MapDocument : public QObject {
    Q_OBJECT

public:
    /// Reads in the background, and then calls `prepare` just before opened(). With a `tile`, an
    /// image that does not look like a map is read as a picture.
    void open(const QString& path, std::function<void()> prepare = {}, std::optional<int> tile = {});
    /// Gives the map the costs in a file. It is an edit, and can be undone.
    void openCosts(const QString& path);
    /// Likewise for a heuristic, which stays as it is when the goal moves.
    void openHeuristic(const QString& path);
    /// Reads the same file in another way. The ends stay where they are if they can.
    void reread(const MapOptions& options);
    /// Takes a map that has no file, such as a recorded run's.
    void adopt(const Problem& problem);
    void cancelReading() { m_tasks.abandon(); }
    bool isReading() const { return m_tasks.isBusy(); }
    const TaskGroup& tasks() const { return m_tasks; }

    const QString& path() const { return m_path; }
    const MapOptions& options() const { return m_options; }
    const MapReading& reading() const { return m_reading; } ///< Without its map.
    const Problem& problem() const { return m_problem; }    ///< Its map is null until one is open.
    bool hasEnds() const { return m_hasEnds; }              ///< False for a map with no free cell.

    /// The edits from here to the next call are undone as one.
    void beginGesture() { ++m_gesture; }
    /// Throws InputError for an end that is off the map or not passable.
    void setEndpoints(const Endpoints& endpoints);
    /// Along a line, with a square brush. Walls spare the start and the goal.
    void paint(Point from, Point to, int brush, Cell kind, float cost = 1);

    QUndoStack& edits() { return m_edits; }
    bool hasUnsavedCells() const;
    bool hasUnsavedCosts() const;
    /// What opening another map would lose, as a sentence; empty if nothing.
    QString workAtRisk() const;
    void markWallsSaved(std::shared_ptr<const OccupancyMap> map) { m_savedWalls = std::move(map); }
    void markCostsSaved(std::shared_ptr<const OccupancyMap> map) { m_savedCosts = std::move(map); }

signals:
    void opened(bool isSameFile);
    void edited();

private:
    class Edit;
    template <class Part>
    class Replacement;

    void read(const QString& path, const MapOptions& options, std::optional<Endpoints> keptEnds,
              std::function<void()> prepare, std::optional<int> tile = {});
    void setProblem(Problem problem, bool hasEnds);

    QString m_path;
    MapOptions m_options;
    MapReading m_reading;
    Problem m_problem;
    bool m_hasEnds = false;
    std::shared_ptr<const OccupancyMap> m_savedWalls;
    std::shared_ptr<const OccupancyMap> m_savedCosts;
    QUndoStack m_edits;
    int m_gesture = 0;
    TaskGroup m_tasks;
};

} // namespace astarscope::ui
