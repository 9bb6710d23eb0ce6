#include "core/records/run_writer.h"

#include "core/records/record_json.h"
#include "core/records/run_file.h"

namespace astarscope {

RunWriter::RunWriter(const std::filesystem::path& path, std::int32_t afterEpoch, bool force)
    : m_file(std::make_unique<RunFile>(path, Resumption{afterEpoch}, force))
{
}

RunWriter::~RunWriter() = default;

void RunWriter::append(std::span<const Record> records)
{
    std::string lines;
    for (const Record& record : records)
        lines.append(toJson(record).oneLine()).push_back('\n');
    m_file->append(lines);
}

void RunWriter::sync()
{
    m_file->sync();
}

std::optional<std::string> RunWriter::warning() const
{
    return m_file->warning();
}

} // namespace astarscope
