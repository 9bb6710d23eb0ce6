#include "core/formats/training_folder.h"

#include "core/base/text.h"
#include "core/formats/model_file.h"
#include "core/records/run_lines.h"
#include "core/records/run_reader.h"
#include "core/settings/setting.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

namespace astarscope {

std::optional<Checkpoint> TrainingFolder::findCheckpoint(bool resume)
{
    if (isBeingWritten(runFile()))
        throw InputError(concat("another training is writing to ", m_folder.string(),
                                "; wait for it, or name another folder"));
    if (!isFile(lastCheckpoint())) {
        // An epoch is recorded before it is saved, so a run file may hold one without a checkpoint.
        if (isFile(bestModel()) || progressOf(runFile()).lastEpoch > 1)
            throw InputError(
                concat(m_folder.string(), " holds an earlier run, which cannot go on without its ",
                       lastCheckpoint().filename().string(), "; put that back, or name another folder"));
        m_foundEpoch = 0;
        return std::nullopt;
    }
    if (!resume)
        throw InputError(concat(m_folder.string(), " holds an earlier run; go on with ", optionName("resume"),
                                ", or name another folder"));
    Checkpoint checkpoint = readCheckpoint(lastCheckpoint());
    m_foundEpoch = checkpoint.epoch;
    return checkpoint;
}

void TrainingFolder::startWriting()
{
    createFolder(m_folder);
    // Its lock is the folder's.
    auto writer = std::make_unique<RunWriter>(runFile(), m_foundEpoch.value_or(0));
    if (m_foundEpoch && isFile(lastCheckpoint())) {
        const Checkpoint checkpoint = readCheckpoint(lastCheckpoint());
        if (checkpoint.epoch != *m_foundEpoch)
            throw InputError(concat("another training has written to ", m_folder.string(), " meanwhile"));
        if (checkpoint.epoch == checkpoint.bestEpoch && !isFile(bestModel()))
            writeModel(bestModel(), checkpoint.model);
    }
    m_writer = std::move(writer);
}

std::vector<Record> TrainingFolder::write(std::vector<Record> records)
{
    std::vector<Record> written;
    write(std::move(records), [&](Record record) { written.push_back(std::move(record)); });
    return written;
}

void TrainingFolder::write(std::vector<Record> records, const std::function<void(Record)>& take)
{
    const bool addsHistory = !m_writer && m_foundEpoch > 0;
    if (!m_writer)
        startWriting();
    m_writer->append(records);
    if (addsHistory) {
        for (RunReader reader(runFile()); reader.readSome(take);) {
        }
        return;
    }
    for (Record& record : records)
        take(std::move(record));
}

void TrainingFolder::save(const Checkpoint& checkpoint) const
{
    if (m_writer) // Or a power cut could leave a checkpoint whose epoch is not on record.
        m_writer->sync();
    // The best model goes first: if the process dies between the two, the epoch is repeated and writes both.
    // Only the first checkpoint goes before it, since a best model without one could not be resumed.
    const bool isFirst = !isFile(lastCheckpoint());
    if (isFirst)
        writeCheckpoint(lastCheckpoint(), checkpoint);
    if (checkpoint.epoch == checkpoint.bestEpoch)
        writeModel(bestModel(), checkpoint.model);
    if (!isFirst)
        writeCheckpoint(lastCheckpoint(), checkpoint);
}

} // namespace astarscope
