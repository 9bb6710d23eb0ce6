#include "core/runs/run_writer.h"

#include "core/runs/record_json.h"
#include "core/storage/output_file.h"

namespace astarscope {

RunWriter::RunWriter(const std::filesystem::path& path)
    : m_file(std::make_unique<OutputFile>(path, OutputFile::Visibility::WhileGrowing))
{
}

RunWriter::~RunWriter() = default;

void RunWriter::append(std::span<const Record> records)
{
    std::string lines;
    for (const Record& record : records)
        lines.append(toJson(record).oneLine()).push_back('\n');
    m_file->write(lines);
    if (!records.empty() && std::holds_alternative<RunEnd>(records.back()))
        m_file->commit();
}

} // namespace astarscope
