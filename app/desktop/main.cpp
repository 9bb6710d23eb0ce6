#include "app/cli/command_line.h"
#include "app/cli/escaped_stream.h"
#include "core/device/device_error.h"
#include "core/memory/out_of_memory.h"

#include <csignal>
#include <iostream>

namespace {

using astarscope::app::ExitCode;

ExitCode report(const char* message, ExitCode code)
{
    std::cerr << "astarscope: " << message << '\n';
    return code;
}

ExitCode run(int argc, const char* const* argv)
{
    try {
        const ExitCode code = astarscope::app::runCommandLine(argc, argv);
        return std::cout.flush() ? code : report("cannot write to standard output", ExitCode::BadInput);
    } catch (const astarscope::OutOfMemory& error) {
        return report(error.what(), ExitCode::OutOfMemory);
    } catch (const std::bad_alloc&) {
        return report("out of host memory, outside the job's budget", ExitCode::OutOfMemory);
    } catch (const astarscope::DeviceError& error) {
        return report(error.what(), ExitCode::DeviceFailure);
    } catch (const std::exception& error) {
        return report(error.what(), ExitCode::BadInput);
    }
}

} // namespace

int main(int argc, char** argv)
{
    // A limit on file size should fail the write, as a full disk does, and not kill the process halfway.
    std::signal(SIGXFSZ, SIG_IGN);
    const astarscope::app::EscapedStream output(std::cout);
    const astarscope::app::EscapedStream errors(std::cerr);
    return static_cast<int>(run(argc, argv));
}
