#include "ui/model/saver.h"

#include "ui/common/notices.h"

namespace astarscope::ui {

Saver::Saver(Notices& notices) : m_notices(notices)
{
    QObject::connect(&m_tasks, &TaskGroup::failed, &notices, &Notices::failed);
}

void Saver::save(const QString& what, TaskGroup::Task write, std::function<void()> done)
{
    m_tasks.start([this, what, write = std::move(write), done = std::move(done)](const TaskLink& link) {
        write(link);
        link.post([this, what, done] {
            if (done)
                done();
            emit m_notices.saved(what);
        });
    });
}

} // namespace astarscope::ui
