#include "app/cli/progress_bar.h"

#include "core/base/text.h"

#include <unistd.h>

#include <cmath>
#include <iostream>
#include <utility>

// The bar moves the cursor, so it goes through std::clog, which alone is not an EscapedStream.

namespace astarscope::app {

void ProgressBar::show(const std::string& label, double fraction)
{
    if (isatty(STDERR_FILENO) == 0)
        return;
    constexpr long width = 30;
    const long done = std::lround(fraction * width);
    std::clog << concat(
        "\r", label, " [", std::string(done, '#'), std::string(width - done, '.'), "] ",
        fraction > 0 ? formatDuration(m_stopwatch.seconds() * (1 - fraction) / fraction) + " left" : "",
        "\x1b[K");
    m_isShown = true;
}

void ProgressBar::clear()
{
    if (std::exchange(m_isShown, false))
        std::clog << "\r\x1b[K";
}

} // namespace astarscope::app
