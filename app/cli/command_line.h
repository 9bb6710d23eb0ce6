#pragma once

#include "app/cli/command.h"

namespace astarscope::app {

/// Parses the arguments, and runs the subcommand that they name.
ExitCode runCommandLine(int argc, const char* const* argv);

/// What the program does without a subcommand.
ExitCode openWindow(const std::vector<std::string>& paths);

} // namespace astarscope::app
