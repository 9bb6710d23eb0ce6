#include "app/cli/interrupt.h"

#include <csignal>

namespace astarscope::app {

std::stop_token stopOnInterrupt()
{
    // Nothing registers a callback with it, so requesting a stop is only an atomic operation.
    static std::stop_source source;
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { source.request_stop(); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);

    // Schedulers and shells often send these twice, to the process and to its group.
    action.sa_flags = SA_RESTART;
    sigaction(SIGTERM, &action, nullptr);
    if (struct sigaction before{};
        sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) // As under nohup.
        sigaction(SIGHUP, &action, nullptr);
    return source.get_token();
}

} // namespace astarscope::app
