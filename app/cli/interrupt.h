#pragma once

#include <stop_token>

namespace astarscope::app {

/// From now on Ctrl-C, SIGTERM and SIGHUP ask for a stop through this token, so that files are closed
/// properly. A second Ctrl-C ends the process.
std::stop_token stopOnInterrupt();

} // namespace astarscope::app
