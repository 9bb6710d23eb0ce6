#pragma once

#include "core/search/shared/batch.h"

namespace astarscope {

/// A path to a neighbour through the cell being expanded.
struct Offer {
    double g = 0;
    bool improves = false;
    bool opens = false; ///< It improves, and the neighbour was never open before.
};

/// The parts of a forward step on one map. The engines differ only in how they select the cell, and the
/// devices only in who runs which part. It works on a copy of the map's state, which store() writes back.
class MapSearch {
public:
    ASTARSCOPE_SHARED MapSearch(const Batch& batch, const Frontier& frontier, int map)
        : rules(batch.rules),
          state(batch.states[map]),
          m_stored(batch.states + map),
          m_cost(batch.cellsOf(batch.cost, map)),
          m_heuristic(batch.cellsOf(batch.heuristic, map)),
          m_order(batch.stepsOf(batch.order, map)),
          m_relaxed(batch.stepsOf(batch.relaxed, map)),
          m_stride(rules.size.width + 2),
          m_g(frontier.g + static_cast<std::size_t>(map) * borderedCells(rules.size) + m_stride + 1)
    {
    }

    Rules rules;
    MapState state;

    ASTARSCOPE_SHARED bool isRunning() const { return state.status == SearchStatus::Running; }

    ASTARSCOPE_SHARED Offer offer(Point from, int direction) const
    {
        const Point offset = offsetOf(direction);
        const double* const here = gAt(from);
        const double current = here[offset.y * m_stride + offset.x];
        const double g = *here + costAt(from) * moveLength(rules.moves, direction);
        bool improves = g < current;
        if (isDiagonal(direction) && rules.moves == Moves::Four)
            improves = false;
        if (isDiagonal(direction) && rules.moves == Moves::Octile)
            improves = improves && here[offset.x] > wallMark && here[offset.y * m_stride] > wallMark;
        return {g, improves, improves && current >= unseenMark};
    }

    /// Opens or updates a cell.
    ASTARSCOPE_SHARED OpenEntry accept(Point cell, double g) const
    {
        *gAt(cell) = g;
        return entryOf(cell, g);
    }

    /// Writes the step down and closes its cell. The goal stays open, since the horizon needs it so.
    ASTARSCOPE_SHARED void close(Point cell, unsigned relaxed) const
    {
        m_order[state.steps] = rules.size.indexOf(cell);
        m_relaxed[state.steps] = static_cast<std::uint8_t>(relaxed);
        if (cell != state.goal)
            *gAt(cell) = closedMark;
    }

    /// Counts the step, which opened `opened` new cells, and decides whether it was the last.
    ASTARSCOPE_SHARED void count(Point cell, int opened)
    {
        const bool isGoal = cell == state.goal;
        ++state.steps;
        state.openCells += opened - (isGoal ? 0 : 1);
        state.mostOpenCells = state.openCells > state.mostOpenCells ? state.openCells : state.mostOpenCells;
        if (isGoal)
            state.status = SearchStatus::Found;
        else if (state.openCells == 0)
            state.status = SearchStatus::NoPath;
        else if (state.steps == rules.stepLimit)
            state.status = SearchStatus::StepLimit;
    }

    /// A whole step by one thread. Calls `onRelaxed(entry, isNew)` for each neighbour that it opens or
    /// updates.
    template <class Callback>
    ASTARSCOPE_SHARED void expand(Point cell, Callback onRelaxed)
    {
        const unsigned relaxed = improvedNeighbours<0>(cell);
        const double g = *gAt(cell);
        const double cost = costAt(cell);
        int opened = 0;
        for (unsigned rest = relaxed; rest != 0; rest &= rest - 1) {
            const int direction = firstDirection(rest);
            const Point neighbour = neighbourOf(cell, direction);
            const bool isNew = *gAt(neighbour) >= unseenMark;
            opened += isNew ? 1 : 0;
            onRelaxed(accept(neighbour, g + cost * moveLength(rules.moves, direction)), isNew);
        }
        close(cell, relaxed);
        count(cell, opened);
    }

    /// The dense engine's step, once it has selected `cell`.
    ASTARSCOPE_SHARED void expandDense(std::int32_t cell, Key* keys)
    {
        expand(rules.size.pointAt(cell),
               [&](const OpenEntry& entry, bool /*isNew*/) { keys[entry.index()] = entry.key; });
        if (state.status != SearchStatus::Found)
            keys[cell] = noKey;
    }

    ASTARSCOPE_SHARED void store() const { *m_stored = state; }

private:
    ASTARSCOPE_SHARED double* gAt(Point cell) const { return m_g + (cell.y * m_stride + cell.x); }
    ASTARSCOPE_SHARED double costAt(Point cell) const
    {
        return m_cost ? m_cost[rules.size.indexOf(cell)] : 1.0F;
    }

    ASTARSCOPE_SHARED OpenEntry entryOf(Point cell, double g) const
    {
        const double h = rules.heuristic(cell, state.goal, m_heuristic);
        return OpenEntry::of(keyOf(rules.f(g, h, costAt(cell))), cell, rules.size);
    }

    /// A template, so that every compiler unrolls it and each direction's offset is a constant.
    template <int Direction>
    ASTARSCOPE_SHARED unsigned improvedNeighbours(Point cell) const
    {
        unsigned mask = (offer(cell, Direction).improves ? 1U : 0U) << Direction;
        if constexpr (Direction + 1 < directionCount)
            mask |= improvedNeighbours<Direction + 1>(cell);
        return mask;
    }

    MapState* m_stored;
    const float* m_cost;
    const float* m_heuristic;
    std::int32_t* m_order;
    std::uint8_t* m_relaxed;
    std::int32_t m_stride;
    double* m_g;
};

ASTARSCOPE_SHARED bool isValidCost(float cost)
{
    return cost >= 0 && cost <= FLT_MAX;
}

ASTARSCOPE_SHARED bool isValidHeuristic(float heuristic)
{
    return heuristic >= 0;
}

/// The last touch of preparing a map, after every cell is marked unseen or wall: checks the ends, and opens
/// the start.
ASTARSCOPE_SHARED void openStart(const Batch& batch, const Frontier& frontier, const std::uint8_t* passable,
                                 int map)
{
    MapSearch search(batch, frontier, map);
    const std::int32_t start = search.rules.size.indexOf(search.state.start);
    const std::int32_t goal = search.rules.size.indexOf(search.state.goal);
    passable = batch.cellsOf(passable, map);
    search.state.walledEnd = passable[start] == 0 ? start : passable[goal] == 0 ? goal : noCell;

    const OpenEntry entry = search.accept(search.state.start, 0);
    if (frontier.keys)
        batch.cellsOf(frontier.keys, map)[start] = entry.key;
    else
        frontier.heaps[static_cast<std::size_t>(map) * frontier.heapCapacity] = entry;
    search.store();
}

} // namespace astarscope
