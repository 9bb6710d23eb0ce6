#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

namespace astarscope::ui {

/// Holds live jobs at the furthest position that the cursor has asked for. Any thread may use it.
class Pacer {
public:
    void allow(std::int32_t position)
    {
        const std::scoped_lock lock(m_mutex);
        m_allowed = std::max(m_allowed, position);
        m_changed.notify_all();
    }

    /// Waits until a position past `reached` is allowed or the job is stopped, and returns what is allowed.
    std::int32_t awaitBeyond(std::int32_t reached, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, stop, [&] { return m_allowed > reached; });
        return m_allowed;
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::int32_t m_allowed = 0;
};

} // namespace astarscope::ui
