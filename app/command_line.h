#pragma once

#include "app/commands.h"

namespace astarscope::app {

/// Parses the arguments, and runs the command that they name.
ExitCode runCommandLine(int argc, const char* const* argv);

} // namespace astarscope::app
