#pragma once

#include "core/search/shared/rules.h"

namespace astarscope {

constexpr std::int32_t noSlot = -1;

/// The open cells whose f lies in one band, with their weights taken from the band's base. One base for all
/// cells would overflow and cancel, because f drifts by many temperatures. See docs/reference/method.md.
struct Level {
    std::int64_t id = 0;
    double rank = 0;          ///< The base, in band widths.
    double weight = 0;        ///< Z: the sum of its cells' weights.
    double weightedPull = 0;  ///< S: the sum of weight * upstream gradient.
    double share = 0;         ///< A: over the steps, the probability that a unit of weight had.
    double weightedShare = 0; ///< B: the same, times each step's mean upstream gradient.
    std::int32_t members = 0;
    std::int32_t next = noSlot; ///< In its hash bucket, or among the unused levels.
};

/// Bands are more than 4 temperatures wide, so those beyond this many weigh less than e^-56 together.
constexpr int windowLevels = 15;

/// How f maps to levels. It depends only on the temperature.
struct LevelScale {
    double width = 0; ///< The largest power of two that is at most 8 temperatures.
    double perWidth = 0;
    double perTemperature = 0;
    /// A level's scale, by its distance from the lowest. The host works these out, since a GPU's exp rounds
    /// differently, and nothing else keeps its gradient from equalling the CPU's to the bit.
    double damping[windowLevels] = {}; // NOLINT(*-c-arrays): device code cannot call std::array's members.

    LevelScale() = default;

    explicit LevelScale(double temperature)
        : width(std::ldexp(1.0, std::ilogb(8 * temperature))),
          perWidth(1 / width),
          perTemperature(1 / temperature)
    {
        for (int distance = 0; distance < windowLevels; ++distance)
            damping[distance] = std::exp(-distance * width * perTemperature);
    }

    ASTARSCOPE_SHARED double rankOf(double f) const
    {
        const double widths = f * perWidth;
        return widths < allWhole ? static_cast<double>(static_cast<std::int64_t>(widths)) : widths;
    }

    /// exp((base - f) / temperature), to 1e-13. The exponent lies between -8 and 0, so a short series of a
    /// part of it, squared repeatedly, will do, and that is quicker than a call of exp.
    ASTARSCOPE_SHARED double weightOf(double f, double rank) const
    {
        const double x = (rank * width - f) * (perTemperature / 64);
        const double x2 = x * x;
        const double x4 = x2 * x2;
        const double low = 1 + x + x2 * (1.0 / 2 + x * (1.0 / 6));
        const double middle = 1.0 / 24 + x * (1.0 / 120) + x2 * (1.0 / 720 + x * (1.0 / 5040));
        double power = low + x4 * (middle + x4 * (1.0 / 40320 + x * (1.0 / 362880)));
        for (int squaring = 0; squaring < 6; ++squaring)
            power *= power;
        return power;
    }

    /// Numbers the possible ranks consecutively, also where doubles are further apart than 1.
    static ASTARSCOPE_SHARED std::int64_t idOf(double rank)
    {
        return rank < allWhole ? static_cast<std::int64_t>(rank)
                               : static_cast<std::int64_t>(allWhole) + (keyOf(rank) - keyOf(allWhole));
    }

    /// From here on, every double is a whole number.
    static constexpr double allWhole = 0x1p53;
};

/// The part of a LevelTable that is kept between launches, beside its levels and buckets.
struct LevelTableState {
    std::int32_t used;
    std::int32_t firstUnused;
    double lowestRank;
    std::int64_t windowSize;
    // Device code cannot call the members of std::array.
    std::int32_t window[windowLevels + 1]; // NOLINT(*-c-arrays): the levels near the lowest.
    double damping[windowLevels];          // NOLINT(*-c-arrays): a copy, in faster memory.
};

/// Finds levels by rank in constant time, and keeps a list of those near enough to the lowest to matter.
class LevelTable {
public:
    /// `buckets` holds 2^bucketBits entries, which start as noSlot.
    ASTARSCOPE_SHARED LevelTable(LevelTableState& state, Level* levels, std::int32_t* buckets, int bucketBits)
        : m_state(state), m_levels(levels), m_buckets(buckets), m_bucketShift(64 - bucketBits)
    {
    }

    ASTARSCOPE_SHARED void start(const LevelScale& scale)
    {
        m_state = {0, noSlot, -windowLevels, 0, {}, {}};
        for (int distance = 0; distance < windowLevels; ++distance)
            m_state.damping[distance] = scale.damping[distance];
    }

    ASTARSCOPE_SHARED Level& operator[](std::int32_t slot) const { return m_levels[slot]; }

    ASTARSCOPE_SHARED std::int32_t findOrAdd(double rank)
    {
        const std::int64_t id = LevelScale::idOf(rank);
        std::int32_t slot = find(id);
        if (slot != noSlot)
            return slot;

        slot = m_state.firstUnused;
        if (slot == noSlot)
            slot = m_state.used++;
        else
            m_state.firstUnused = m_levels[slot].next;
        m_levels[slot] = {id, rank, 0, 0, 0, 0, 0, bucketOf(id)};
        bucketOf(id) = slot;
        addToWindowIfNear(slot);
        return slot;
    }

    /// Dropping an empty level also drops the rounding errors that its sums have gathered.
    ASTARSCOPE_SHARED void remove(std::int32_t slot)
    {
        std::int32_t* link = &bucketOf(m_levels[slot].id);
        while (*link != slot)
            link = &m_levels[*link].next;
        *link = m_levels[slot].next;
        m_levels[slot].next = m_state.firstUnused;
        m_state.firstUnused = slot;

        ASTARSCOPE_KEEP_LOOP
        for (int i = 0; i < m_state.windowSize; ++i) {
            if (m_state.window[i] == slot)
                m_state.window[i] = m_state.window[--m_state.windowSize];
        }
    }

    /// Adds `steps` steps of the present softmax to the running totals.
    ASTARSCOPE_SHARED void accumulate(double lowestRank, double steps)
    {
        if (lowestRank != m_state.lowestRank)
            moveWindow(lowestRank);

        double weight = 0;
        double weightedPull = 0;
        ASTARSCOPE_KEEP_LOOP
        for (int i = 0; i < m_state.windowSize; ++i) {
            const Level& level = m_levels[m_state.window[i]];
            weight += dampingOf(level) * level.weight;
            weightedPull += dampingOf(level) * level.weightedPull;
        }
        const double perWeight = 1 / weight;
        const double meanPull = weightedPull * perWeight;
        ASTARSCOPE_KEEP_LOOP
        for (int i = 0; i < m_state.windowSize; ++i) {
            Level& level = m_levels[m_state.window[i]];
            const double share = steps * dampingOf(level) * perWeight;
            level.share += share;
            level.weightedShare += share * meanPull;
        }
    }

private:
    ASTARSCOPE_SHARED std::int32_t& bucketOf(std::int64_t id) const
    {
        constexpr std::uint64_t goldenRatio = 0x9e37'79b9'7f4a'7c15;
        return m_buckets[static_cast<std::uint64_t>(id) * goldenRatio >> m_bucketShift];
    }

    ASTARSCOPE_SHARED std::int32_t find(std::int64_t id) const
    {
        std::int32_t slot = bucketOf(id);
        while (slot != noSlot && m_levels[slot].id != id)
            slot = m_levels[slot].next;
        return slot;
    }

    ASTARSCOPE_SHARED double dampingOf(const Level& level) const
    {
        return m_state.damping[static_cast<int>(level.rank - m_state.lowestRank)];
    }

    ASTARSCOPE_SHARED void addToWindowIfNear(std::int32_t slot)
    {
        const double distance = m_levels[slot].rank - m_state.lowestRank;
        if (distance >= 0 && distance < windowLevels)
            m_state.window[m_state.windowSize++] = slot;
    }

    ASTARSCOPE_SHARED void moveWindow(double lowestRank)
    {
        m_state.lowestRank = lowestRank;
        m_state.windowSize = 0;
        const std::int64_t lowestId = LevelScale::idOf(lowestRank);
        ASTARSCOPE_KEEP_LOOP
        for (int distance = 0; distance < windowLevels; ++distance) {
            if (const std::int32_t slot = find(lowestId + distance); slot != noSlot)
                addToWindowIfNear(slot);
        }
    }

    LevelTableState& m_state;
    Level* m_levels;
    std::int32_t* m_buckets;
    int m_bucketShift;
};

} // namespace astarscope
