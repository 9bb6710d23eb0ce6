#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace astarscope {

/// All of it is the user's text.
struct SourceLine {
    std::string file; ///< Empty for memory that is no one line's; `source` may then say whose it is.
    std::int32_t line = 0;
    std::string function;
    std::string source; ///< Empty if the file could not be read.

    friend bool operator==(const SourceLine&, const SourceLine&) = default;
};

/// The tensors that one line has made, and that are still alive.
struct LineMemory {
    SourceLine place;
    std::int64_t atPeak = 0;
    std::int64_t kept = 0;       ///< At the end.
    std::int64_t keptLosses = 0; ///< Those that have had their backward pass, and still have their graph.
    std::int64_t perStep = 0;
    std::vector<std::int64_t> byStep; ///< Step, bytes, step, bytes…; it runs straight between those.

    friend bool operator==(const LineMemory&, const LineMemory&) = default;
};

/// Memory by source line over one stretch of a PyTorch program: a batch, what follows an epoch's last batch,
/// or the way to an OOM, which is then taken as its peak.
struct Profile {
    std::int32_t steps = 0; ///< The turns, up to the peak, of the loop that kept growing; 0 if none did.
    std::vector<LineMemory> lines;
    std::vector<SourceLine> traceback; ///< Of an OOM, innermost last.

    std::int64_t total(std::int64_t LineMemory::*figure) const;
    /// Null if the figure is positive for none.
    const LineMemory* largest(std::int64_t LineMemory::*figure) const;

    /// Throws InputError for figures that no program can have.
    void check() const;
};

/// Whatever their function and their source, which one of two profiles may lack.
bool isSameLine(const SourceLine& a, const SourceLine& b);

std::string describe(const SourceLine& place); ///< "train.py:12"

} // namespace astarscope
