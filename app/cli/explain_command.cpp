#include "app/cli/command.h"
#include "core/profiler/diagnosis.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct ExplainArguments {
    std::string path;
    HoldersAt at = HoldersAt::Peak;
    bool json = false;

    void declare(Options& options)
    {
        options.text("FILE", "PATH", path, "A run file, or a PyTorch memory snapshot");
        options.choice("--at", at, "List what holds the memory at its peak (the default) or at the end");
    }
};

ExitCode explainFile(const ExplainArguments& arguments)
{
    const Diagnosis diagnosis = diagnose(arguments.path);
    std::cout << (arguments.json ? toJson(diagnosis, arguments.at).indented() + '\n'
                                 : describeInFull(diagnosis, arguments.at));
    return ExitCode::Done;
}

} // namespace

Command explainCommand()
{
    return {"explain", "Say what holds a run's memory, and what to do", explainFile};
}

} // namespace astarscope::app
