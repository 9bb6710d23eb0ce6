#pragma once

#include "core/records/profile.h"

#include <limits>
#include <optional>

namespace astarscope {

/// One device's part of a PyTorch memory snapshot. Position 0 is before its first event, and n after its nth.
struct Snapshot {
    static constexpr std::int32_t never = std::numeric_limits<std::int32_t>::max();
    static constexpr std::string_view optimiserStep = "Optimizer.step"; ///< How PyTorch annotates one.

    /// A segment, or as much of an expandable one as stayed mapped for a while.
    struct Segment {
        std::int64_t address = 0;
        std::int64_t bytes = 0;
        std::int32_t acquired = 0;
        std::int32_t released = never;
        bool isExpandable = false;
        std::int64_t stream = 0;
    };

    struct Block {
        std::int64_t address = 0;
        std::int64_t bytes = 0;
        std::int64_t requested = 0;
        std::int32_t allocated = 0;
        std::int32_t freed = never;    ///< When the program let go of it.
        std::int32_t released = never; ///< When the streams that used it did too.
        std::int32_t line = 0;         ///< Among `places`.
        std::uint32_t stack = 0;       ///< A hash of its Python frames; 0 if there are none.
        std::int64_t stream = 0;

        bool isHeldAt(std::int32_t position) const { return allocated <= position && position < freed; }
    };

    struct Oom {
        std::int32_t position = 0;
        std::int64_t requested = 0;
        std::int64_t freeOnDevice = 0;
        std::int64_t stream = 0;
        std::uint32_t stack = 0;
        bool wasSurvived = false;          ///< The program went on, as after cuDNN's trial of a workspace.
        std::vector<SourceLine> traceback; ///< Innermost last.
    };

    struct Annotation {
        std::int32_t first = 0;
        std::int32_t last = 0;
        std::string name;
    };

    struct SegmentInUse {
        Segment segment;
        std::vector<Block> blocks;
    };

    std::int32_t device = 0;
    std::int32_t events = 0;
    std::int32_t unmatchedEvents = 0; ///< Those that the later ones and the final state contradict.
    std::vector<SourceLine> places;
    std::vector<Segment> segments; ///< By address, as are the blocks.
    std::vector<Block> blocks;
    std::vector<Oom> ooms;
    std::vector<Annotation> annotations;
    std::vector<std::int64_t> microseconds; ///< Of each event. The oldest files have none.

    const Oom* fatalOom() const; ///< Null if there is none.
    bool isExpandable() const;
    /// The positions at which an optimiser's steps ended.
    std::vector<std::int32_t> batchEnds() const;
    /// Since the first event.
    std::optional<double> secondsAt(std::int32_t position) const;
    std::vector<SegmentInUse> layoutAt(std::int32_t position) const;
};

} // namespace astarscope
