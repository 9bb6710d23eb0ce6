#include "core/runs/run_writer.h"

#include "core/runs/record_json.h"
#include "core/runs/record_parser.h"
#include "core/runs/run.h"
#include "core/storage/run_file.h"

namespace astarscope {
namespace {

/// Checks a training's records as reading them would, but forgets each search once it has ended.
class RecordCheck {
public:
    bool operator()(std::string_view line)
    {
        const std::string padded = std::string(line).append(RecordParser::padding, ' ');
        try {
            if (std::optional<Record> record = m_parser->parse({padded.data(), line.size()})) {
                if (std::holds_alternative<DetailStart>(*record) ||
                    std::holds_alternative<BatchEnd>(*record) || std::holds_alternative<EpochEnd>(*record))
                    m_run = emptyTraining();
                m_run.append(std::move(*record));
            }
            return true;
        } catch (const InputError&) {
            m_run = emptyTraining();
            return false;
        }
    }

private:
    static Run emptyTraining()
    {
        Run run;
        run.append(RunStart{});
        run.append(TrainingStart{});
        return run;
    }

    std::shared_ptr<RecordParser> m_parser = std::make_shared<RecordParser>();
    Run m_run = emptyTraining();
};

} // namespace

RunWriter::RunWriter(const std::filesystem::path& path, std::int32_t afterEpoch)
    : m_file(std::make_unique<RunFile>(path, Resumption{afterEpoch, RecordCheck()}))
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
