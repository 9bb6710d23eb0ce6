#include "ui/model/runs/run_feed.h"

#include "core/storage/input_file.h"

namespace astarscope::ui {

RunFeed::RunFeed(const TaskLink& link, Session& session, RunId id, bool keepsRecords)
    : m_link(link),
      m_session(session),
      m_id(id),
      m_kept(keepsRecords ? std::make_shared<std::vector<Record>>() : nullptr)
{
}

RunFeed::~RunFeed()
{
    handOver();
    if (m_kept && !m_kept->empty())
        m_link.post([&session = m_session, id = m_id, kept = m_kept] { session.setRecords(id, kept); });
}

void RunFeed::push(std::vector<Record> records)
{
    if (m_kept)
        m_kept->insert(m_kept->end(), records.begin(), records.end());
    if (m_run) {
        namingFile(m_source, [&] {
            for (Record& record : records)
                m_run->append(std::move(record));
        });
    } else if (!records.empty()) {
        m_link.post([&session = m_session, id = m_id, source = m_source,
                     records = std::make_shared<std::vector<Record>>(std::move(records))] {
            namingFile(source, [&] { session.append(id, std::move(*records)); });
        });
    }
}

void RunFeed::handOver()
{
    if (m_run)
        m_link.post([&session = m_session, id = m_id, run = std::move(m_run)] { session.setRun(id, run); });
}

} // namespace astarscope::ui
