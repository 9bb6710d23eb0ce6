#pragma once

#include "core/records/run_writer.h"
#include "core/training/checkpoint.h"

namespace astarscope {

/// Where training keeps its run file, its best model and its last checkpoint. One training writes it at a
/// time.
class TrainingFolder {
public:
    explicit TrainingFolder(std::filesystem::path folder) : m_folder(std::move(folder)) {}

    std::filesystem::path runFile() const { return m_folder / "run.jsonl"; }
    std::filesystem::path bestModel() const { return m_folder / "best.safetensors"; }
    std::filesystem::path lastCheckpoint() const { return m_folder / "last.safetensors"; }

    /// The checkpoint to go on from, if there is one. Changes nothing. Throws InputError if there is one and
    /// `resume` is false, if an earlier run has lost its own, or if another training is writing here.
    std::optional<Checkpoint> findCheckpoint(bool resume);

    /// Writes a job's records, and returns them as written: after a resumption, the first call's are followed
    /// by all that led to the checkpoint.
    std::vector<Record> write(std::vector<Record> records);
    /// Likewise, but passes them on one by one, so that a long history is never in memory.
    void write(std::vector<Record> records, const std::function<void(Record)>& take);
    void save(const Checkpoint& checkpoint) const;

    /// Once the first records are written, says so if a damaged one was left out of the history.
    std::optional<std::string> warning() const { return m_writer ? m_writer->warning() : std::nullopt; }

private:
    void startWriting();

    std::filesystem::path m_folder;
    std::optional<int> m_foundEpoch; ///< Of the checkpoint that was found, or 0 for none.
    std::unique_ptr<RunWriter> m_writer;
};

} // namespace astarscope
