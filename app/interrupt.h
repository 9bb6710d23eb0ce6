#pragma once

#include <stop_token>

namespace astarscope::app {

/// From now on the first Ctrl-C asks for a stop through this token, so that files are closed properly.
/// A second one ends the process.
std::stop_token stopOnInterrupt();

} // namespace astarscope::app
