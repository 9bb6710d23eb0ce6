#pragma once

#include "core/diagnostics/direct_allocator.h"
#include "core/diagnostics/sample_batch.h"
#include "core/jobs/search_job.h"
#include "core/records/run.h"

#include <QTemporaryDir>

#include <filesystem>
#include <map>

namespace astarscope::test {

/// The device that ASTARSCOPE_TEST_DEVICE names; the CPU by default.
std::unique_ptr<Device> openTestDevice();

/// Whether that is the CPU. The CUDA stand-in is a thousand times slower, so suites then do fewer rounds.
bool testsOnCpu();

/// On the test device.
Solution solveForTest(const HostBatch& batch, const SearchOptions& options);

/// '#' is a wall, '?' unknown, and anything else free; 'S' and 'G' mark the ends.
SearchStart searchFromText(const std::vector<std::string>& rows);

/// A batch of that one map, with a seeded upstream gradient.
HostBatch batchOf(const SearchStart& search);

/// A search of generated rooms from corner to corner, with a backward pass.
SearchJob roomsJob(GridSize size, Engine engine);

struct RecordedJob {
    SearchResult result;
    std::vector<Record> records;
    Run run;
};

RecordedJob record(const SearchJob& job, Device& device, std::int64_t budget);

std::filesystem::path sourcePath(const std::string& relative);

/// In the folder of reference data beside the checkout, which may be absent.
std::filesystem::path referencePath(const std::string& relative);

/// A folder that goes with this object.
class Sandbox {
public:
    std::filesystem::path operator/(const std::string& name) const;
    std::filesystem::path write(const std::string& name, std::string_view content) const;
    std::string read(const std::string& name) const;
    QStringList fileNames() const;
    QString path() const { return m_folder.path(); }

private:
    QTemporaryDir m_folder;
};

} // namespace astarscope::test
