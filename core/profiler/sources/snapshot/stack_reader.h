#pragma once

#include "core/profiler/sources/snapshot/backward_replay.h"
#include "core/profiler/sources/snapshot/pickled_record.h"

#include <map>

namespace astarscope {

/// Finds the line behind a snapshot's frames: the innermost Python frame outside installed packages, or else
/// the innermost Python frame, or else what its C++ frames are doing. Frames and whole stacks are shared, so
/// it looks into each only once.
class StackReader {
public:
    static constexpr BackwardReplay::Maker withoutPython{0, 0};
    static constexpr BackwardReplay::Maker beforeTrace{1, 0};

    explicit StackReader(const Pickle& pickle);

    /// Of a record that may have "frames".
    BackwardReplay::Maker makerOf(const PickledRecord& record);
    /// Its Python frames, innermost last.
    std::vector<std::int32_t> linesOf(const PickledRecord& record);

    /// What the lines' numbers stand for, with their source where the files are at hand.
    std::vector<SourceLine> places() &&;

private:
    std::int32_t lineOf(Pickle::Object frame);

    const Pickle& m_pickle;
    std::vector<SourceLine> m_places;
    std::vector<bool> m_isInstalled;
    std::map<std::pair<std::string_view, std::int64_t>, std::int32_t> m_lineAt;
    /// By object: a frame's line, or the index of a stack's maker.
    std::vector<std::int32_t> m_known;
    std::vector<BackwardReplay::Maker> m_makers;
};

} // namespace astarscope
