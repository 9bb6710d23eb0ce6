#pragma once

#include "core/profiler/sources/snapshot/snapshot.h"

#include <map>

namespace astarscope {

/// Gives a snapshot's segments and blocks their lifetimes. A trace may begin in mid-run, and only the state
/// at its end is known, so this starts from that and takes the events from the last to the first.
class BackwardReplay {
public:
    /// Who made a block: the members of Snapshot::Block of the same names.
    struct Maker {
        std::int32_t line = 0;
        std::uint32_t stack = 0;
    };

    /// `snapshot` has the final state. A block whose allocation is not in the trace gets `unknownMaker`.
    BackwardReplay(Snapshot& snapshot, Maker unknownMaker);

    void undoAllocation(std::int32_t position, std::int64_t address, Maker maker);
    void undoFreeRequest(std::int32_t position, std::int64_t address, std::int64_t requested);
    void undoFreeCompletion(std::int32_t position, std::int64_t address, std::int64_t requested);
    void undoAcquisition(std::int32_t position, std::int64_t address, std::int64_t bytes);
    void undoRelease(std::int32_t position, std::int64_t address, std::int64_t bytes, bool isExpandable);

    /// Of the events that are undone from now on.
    void setStream(std::int64_t stream) { m_stream = stream; }

    /// Leaves the snapshot whole.
    void finish();

private:
    Snapshot::Block& revive(std::int32_t position, std::int64_t address, std::int64_t requested);
    void addSegment(const Snapshot::Segment& segment);

    Snapshot& m_snapshot;
    Maker m_unknownMaker;
    std::int64_t m_stream = 0;
    bool m_hasRequests = false;
    // The indices of those that are there at the position reached.
    std::map<std::int64_t, std::size_t> m_blockAt;
    std::map<std::int64_t, std::size_t> m_segmentAt;
};

} // namespace astarscope
