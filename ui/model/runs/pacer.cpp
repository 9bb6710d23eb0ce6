#include "ui/model/runs/pacer.h"

namespace astarscope::ui {

void Pacer::allow(std::int32_t position)
{
    const std::scoped_lock lock(m_mutex);
    m_allowed = std::max(m_allowed, position);
    m_changed.notify_all();
}

std::int32_t Pacer::awaitBeyond(std::int32_t reached, const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, stop, [&] { return m_allowed > reached; });
    return m_allowed;
}

} // namespace astarscope::ui
