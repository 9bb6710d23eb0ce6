#pragma once

#include "core/search/shared/batch.h"
#include "core/search/shared/level_table.h"

namespace astarscope {

/// What the sparse backward pass knows of an open cell.
struct Account {
    double g = 0;
    double weight = 0;
    double shareAtEntry = 0;
    double weightedShareAtEntry = 0;
    double sum = 0;              ///< Of p * (G - m), over the intervals that are settled.
    float pull = 0;              ///< G: the upstream gradient.
    std::int32_t level = noSlot; ///< noSlot once the account is closed.
    Point cell;                  ///< In a closed account, x links to the next closed one.
};

struct LedgerState {
    LevelTableState levels;
    std::int32_t usedAccounts;
    std::int32_t firstClosedAccount;
};

/// The sparse backward pass's memory. Apart from `slots`, it is sized by the open list, not by the map.
struct Ledgers {
    LevelScale scale;
    std::int32_t capacity = 0; ///< Accounts, and levels, for each map.
    int bucketBits = 0;
    LedgerState* states = nullptr;
    Account* accounts = nullptr;
    Level* levels = nullptr;
    std::int32_t* buckets = nullptr; ///< Start as noSlot.
    std::int32_t* slots = nullptr;   ///< The account of each cell. Start as noSlot.
};

/// A cell as it is opened or updated. Working it out reads nothing that the replay changes.
struct Arrival {
    double g = 0;
    double rank = 0;
    double weight = 0;
    float pull = 0;
};

/// The tape-free gradient of one map: goes over its recorded steps again, keeping the softmax's sums up to
/// date as cells come and go, and settles each cell's whole stay at once.
class MapReplay {
public:
    /// `state` is the map's entry of ledgers.states, or a copy of it in faster memory.
    ASTARSCOPE_SHARED MapReplay(const Batch& batch, const Ledgers& ledgers, const Gradients& gradients,
                                int map, LedgerState& state)
        : m_rules(batch.rules),
          m_scale(ledgers.scale),
          m_goal(batch.states[map].goal),
          m_idleSteps(batch.states[map].idleSteps(gradients.horizon)),
          m_cost(batch.cellsOf(batch.cost, map)),
          m_heuristic(batch.cellsOf(batch.heuristic, map)),
          m_upstream(batch.cellsOf(gradients.upstream, map)),
          m_gradient(batch.cellsOf(gradients.byCost, map)),
          m_slots(batch.cellsOf(ledgers.slots, map)),
          m_accounts(ledgers.accounts + static_cast<std::size_t>(map) * ledgers.capacity),
          m_state(state),
          m_levels(state.levels, ledgers.levels + static_cast<std::size_t>(map) * ledgers.capacity,
                   ledgers.buckets + (static_cast<std::size_t>(map) << ledgers.bucketBits),
                   ledgers.bucketBits)
    {
    }

    ASTARSCOPE_SHARED void start(Point startCell)
    {
        m_levels.start(m_scale);
        m_state.usedAccounts = 0;
        m_state.firstClosedAccount = noSlot;
        enter(startCell, arrival(startCell, 0));
    }

    ASTARSCOPE_SHARED const Account& accountOf(std::int32_t cell) const { return m_accounts[m_slots[cell]]; }

    /// The arrival at a neighbour of `from`, whose g is `g`.
    ASTARSCOPE_SHARED Arrival arrival(Point from, double g, int direction) const
    {
        return arrival(neighbourOf(from, direction), g + costAt(from) * moveLength(m_rules.moves, direction));
    }

    /// Counts the step that selected `cell`, and closes the cell unless it is the goal.
    ASTARSCOPE_SHARED void select(std::int32_t cell)
    {
        const std::int32_t slot = m_slots[cell];
        Account& account = m_accounts[slot];
        m_levels.accumulate(m_levels[account.level].rank, 1);
        if (account.cell == m_goal)
            return;
        leaveLevel(account);
        m_gradient[cell] = m_rules.gradientOf(account.sum);
        account.level = noSlot;
        account.cell.x = m_state.firstClosedAccount;
        m_state.firstClosedAccount = slot;
    }

    ASTARSCOPE_SHARED void enter(Point cell, const Arrival& arrival)
    {
        std::int32_t& slot = m_slots[m_rules.size.indexOf(cell)];
        double sum = 0;
        if (slot != noSlot) {
            leaveLevel(m_accounts[slot]);
            sum = m_accounts[slot].sum;
        } else if (m_state.firstClosedAccount != noSlot) {
            slot = m_state.firstClosedAccount;
            m_state.firstClosedAccount = m_accounts[slot].cell.x;
        } else {
            slot = m_state.usedAccounts++;
        }
        const std::int32_t levelSlot = m_levels.findOrAdd(arrival.rank);
        Level& level = m_levels[levelSlot];
        level.weight += arrival.weight;
        level.weightedPull += arrival.weight * arrival.pull;
        ++level.members;
        m_accounts[slot] = {arrival.g, arrival.weight, level.share, level.weightedShare,
                            sum,       arrival.pull,   levelSlot,   cell};
    }

    /// After the last step, which relaxed the neighbours in `lastRelaxed`: the steps up to the horizon.
    ASTARSCOPE_SHARED void idle(unsigned lastRelaxed)
    {
        if (m_idleSteps == 0)
            return;
        // Only the cells that the goal has just relaxed can lie below it.
        double lowest = rankOf(m_goal);
        for (; lastRelaxed != 0; lastRelaxed &= lastRelaxed - 1) {
            const double rank = rankOf(neighbourOf(m_goal, firstDirection(lastRelaxed)));
            lowest = rank < lowest ? rank : lowest;
        }
        m_levels.accumulate(lowest, m_idleSteps);
    }

    /// Writes the gradient of the cells that are still open, for every `stride`th account.
    ASTARSCOPE_SHARED void settleOpenCells(int first, int stride) const
    {
        for (std::int32_t slot = first; slot < m_state.usedAccounts; slot += stride) {
            const Account& account = m_accounts[slot];
            if (account.level != noSlot)
                m_gradient[m_rules.size.indexOf(account.cell)] = m_rules.gradientOf(sumSoFar(account));
        }
    }

private:
    ASTARSCOPE_SHARED double costAt(Point cell) const
    {
        return m_cost ? m_cost[m_rules.size.indexOf(cell)] : 1.0F;
    }

    ASTARSCOPE_SHARED double rankOf(Point openCell) const
    {
        return m_levels[accountOf(m_rules.size.indexOf(openCell)).level].rank;
    }

    ASTARSCOPE_SHARED Arrival arrival(Point cell, double g) const
    {
        const double f = m_rules.f(g, m_rules.heuristic(cell, m_goal, m_heuristic), costAt(cell));
        const double rank = m_scale.rankOf(f);
        const float pull = m_idleSteps > 0 && cell == m_goal ? 0 : m_upstream[m_rules.size.indexOf(cell)];
        return {g, rank, m_scale.weightOf(f, rank), pull};
    }

    ASTARSCOPE_SHARED double sumSoFar(const Account& account) const
    {
        const Level& level = m_levels[account.level];
        return account.sum + account.weight * (account.pull * (level.share - account.shareAtEntry) -
                                               (level.weightedShare - account.weightedShareAtEntry));
    }

    ASTARSCOPE_SHARED void leaveLevel(Account& account)
    {
        account.sum = sumSoFar(account);
        Level& level = m_levels[account.level];
        level.weight -= account.weight;
        level.weightedPull -= account.weight * account.pull;
        if (--level.members == 0)
            m_levels.remove(account.level);
    }

    Rules m_rules;
    LevelScale m_scale;
    Point m_goal;
    std::int32_t m_idleSteps;
    const float* m_cost;
    const float* m_heuristic;
    const float* m_upstream;
    float* m_gradient;
    std::int32_t* m_slots;
    Account* m_accounts;
    LedgerState& m_state;
    LevelTable m_levels;
};

} // namespace astarscope
