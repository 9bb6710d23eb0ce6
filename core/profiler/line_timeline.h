#pragma once

#include "core/records/profile.h"

#include <memory>
#include <optional>

namespace astarscope {

struct Snapshot;

/// Bytes along positions. They are 0 before the first point, and hold after the last.
struct ByteSeries {
    struct Level {
        std::int32_t position = 0;
        std::int64_t bytes = 0;
    };

    std::vector<Level> points;
    bool isStepped = true; ///< Otherwise it runs straight from each point to the next.

    /// At or after the last point's position.
    void add(std::int32_t position, std::int64_t change);

    std::int64_t at(std::int32_t position) const;
    Level highest() const; ///< The first of them.

    /// The positions from `first` to `last` that keep its shape in a plot of so many columns.
    std::vector<std::int32_t> outline(std::int32_t first, std::int32_t last, int columns) const;
};

/// Memory by source line along one axis: what the Profile screen plays, and `export` draws.
struct LineTimeline {
    enum class Along : std::uint8_t {
        Steps,   ///< Of the loop in one traced batch.
        Batches, ///< What is left after each traced batch.
        Events,  ///< Of the allocator, in a snapshot.
    };

    struct Line {
        SourceLine place;
        ByteSeries bytes;
        std::int64_t perStep = 0;
        std::int64_t most = 0; ///< Set by rankLines().
    };

    struct Mark {
        std::int32_t first = 0;
        std::int32_t last = 0;
        bool isOom = false; ///< Otherwise it is a range that the program named.
        std::string text;
        std::vector<SourceLine> traceback; ///< Innermost last.
    };

    Along along = Along::Steps;
    std::int32_t lastPosition = 0;
    std::vector<Line> lines; ///< The one that ever holds most comes first.
    ByteSeries total;
    ByteSeries ceiling;          ///< Along events, what is reserved. Along batches, each one's peak.
    std::int64_t otherBytes = 0; ///< What the device counted beside the lines, at their peak.
    std::vector<Mark> marks;     ///< By their first positions.
    std::string period;          ///< Along steps, whose they are: "epoch 2, batch 1".
    std::vector<std::string> positionNames;   ///< Along batches.
    std::shared_ptr<const Snapshot> snapshot; ///< Along events.

    std::int64_t perStep() const;
    /// Puts the lines in their order, and drops those that never hold anything.
    void rankLines();
    /// "step 12 of 300", "epoch 2, batch 1", or "event 5,000 of 9,000, at 12.3 ms".
    std::string describe(std::int32_t position) const;
};

} // namespace astarscope
