#include "app/interrupt.h"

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
    return source.get_token();
}

} // namespace astarscope::app
