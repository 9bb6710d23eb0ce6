#include "core/runs/training_folder.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/formats/model_file.h"
#include "core/runs/run_reader.h"
#include "core/storage/output_file.h"

#include <utility>

namespace astarscope {
namespace {

/// What happened up to the end of an epoch. The records of a later one that was cut off will be made again.
std::vector<Record> historyUpTo(int lastEpoch, const std::filesystem::path& runFile)
{
    std::vector<Record> history;
    std::size_t complete = 0;
    const auto keep = [&](Record record) {
        if (const auto* const epoch = std::get_if<EpochEnd>(&record); epoch && epoch->epoch <= lastEpoch)
            complete = history.size() + 1;
        if (!std::holds_alternative<RunStart>(record) && !std::holds_alternative<TrainingStart>(record))
            history.push_back(std::move(record));
    };
    if (std::error_code ignored; exists(runFile, ignored)) {
        for (RunReader reader(runFile); reader.readSome(keep);) {
        }
    }
    history.resize(complete);
    return history;
}

std::vector<std::filesystem::path> filesLeftByCrashes(const std::filesystem::path& runFile)
{
    std::vector<std::filesystem::path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(runFile.parent_path(), ignored)) {
        if (entry.path().filename().string().starts_with(runFile.filename().string() + ".previous"))
            files.push_back(entry.path());
    }
    return files;
}

} // namespace

std::optional<Checkpoint> TrainingFolder::findCheckpoint(bool resume)
{
    if (!resume && (isFile(lastCheckpoint()) || isFile(bestModel())))
        throw InputError(
            concat(m_folder.string(), " holds an earlier run; go on with --resume, or name another folder"));
    if (!isFile(lastCheckpoint()))
        return std::nullopt;
    Checkpoint checkpoint = readCheckpoint(lastCheckpoint());

    // A process that died while copying the history into its new file left the whole of it in an old one.
    m_history = historyUpTo(checkpoint.epoch, runFile());
    for (const std::filesystem::path& file : filesLeftByCrashes(runFile())) {
        if (std::vector<Record> older = historyUpTo(checkpoint.epoch, file); older.size() > m_history.size())
            m_history = std::move(older);
        m_leftovers.push_back(file);
    }
    return checkpoint;
}

std::vector<Record> TrainingFolder::write(std::vector<Record> records)
{
    if (!m_writer) {
        createFolder(m_folder);
        m_writer.emplace(runFile());
        std::move(m_history.begin(), m_history.end(), std::back_inserter(records));
        m_history = {};
    }
    m_writer->append(records);
    for (const std::filesystem::path& file : std::exchange(m_leftovers, {})) {
        std::error_code ignored;
        remove(file, ignored);
    }
    return records;
}

void TrainingFolder::save(const Checkpoint& checkpoint) const
{
    // The best model goes first: if the process dies between the two, the epoch is repeated and writes both.
    if (checkpoint.epoch == checkpoint.bestEpoch)
        writeModel(bestModel(), checkpoint.model);
    writeCheckpoint(lastCheckpoint(), checkpoint);
}

} // namespace astarscope
