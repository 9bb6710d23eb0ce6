#pragma once

#include "tests/support/fixtures.h"

#include <QJsonValue>

// The real executable, run with no display and no GPU.

namespace astarscope::test {

struct Finished {
    int code;
    QString out;
    QString err;
    bool wasStruck; ///< It came as far as the fault.

    /// From its output as JSON.
    QJsonValue operator[](const char* key) const;
};

/// What happens at one of the writes, flushes, renames and removals in the folder; see fault_shim.cpp.
struct Fault {
    QString kind;
    int at = 0; ///< From 1.
};

Finished runProgram(const Sandbox& folder, const QString& arguments, const Fault& fault = {});

/// The most resident memory of a successful run, or 0.
std::int64_t peakBytesOf(const Sandbox& folder, const QString& arguments);

} // namespace astarscope::test
