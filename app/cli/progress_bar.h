#pragma once

#include "core/base/stopwatch.h"

#include <string>

namespace astarscope::app {

/// A bar with the time left, on standard error if that is a terminal.
class ProgressBar {
public:
    /// `fraction` is of the work that was left when this was made.
    void show(const std::string& label, double fraction);

    /// Makes way for other output.
    void clear();

private:
    Stopwatch m_stopwatch;
    bool m_isShown = false;
};

} // namespace astarscope::app
