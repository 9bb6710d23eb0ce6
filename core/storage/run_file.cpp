#include "core/storage/run_file.h"

#include "core/base/text.h"

#include <algorithm>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

fs::path checkedRunPath(fs::path path)
{
    if (!startsAsRun(path))
        checkOnlyItsKindIsReplaced(path, ".jsonl");
    return path;
}

} // namespace

RunFile::RunFile(const fs::path& path, Resumption resumption)
    : m_file(checkedRunPath(path)), m_resumption(std::move(resumption))
{
}

RunFile::~RunFile()
{
    if (std::error_code ignored; !m_toPutBack.empty() && m_progress.lastEpoch == 0)
        rename(m_toPutBack, m_file.target(), ignored);
}

void RunFile::append(std::string_view lines)
{
    if (m_failure) // More would follow a line that is cut off.
        std::rethrow_exception(m_failure);
    try {
        m_file.write(lines);
        if (!lines.empty() && !std::exchange(m_hasTakenOver, true) && !m_file.target().empty())
            takeOverPath();
        std::string_view last;
        while (!lines.empty()) {
            last = lines.substr(0, lines.find('\n'));
            m_progress.add(last);
            lines.remove_prefix(std::min(last.size() + 1, lines.size()));
        }
        if (fieldIn(last, "type") == "end")
            finish();
    } catch (...) {
        m_failure = std::current_exception();
        throw;
    }
}

void RunFile::sync()
{
    if (m_file.descriptor() >= 0) // Ending has synced it.
        m_file.sync();
}

void RunFile::takeOverPath()
{
    const RunProgress earlier = progressOf(m_file.target());
    const bool hasAllOfIt = m_resumption.afterEpoch > 0 && carryOverHistory(earlier);
    if (std::error_code ignored; !hasAllOfIt && exists(m_file.target(), ignored))
        setAside(earlier);
    m_file.publish();
}

/// Says whether the draft now holds every finished epoch of the file at the path.
bool RunFile::carryOverHistory(const RunProgress& earlier)
{
    // A crash, or a fresh start that came to nothing, may have left the longer history beside the path.
    fs::path source = m_file.target();
    RunProgress longest = earlier;
    for (const fs::path& file : filesSetAside()) {
        const RunProgress other = progressOf(file);
        const bool isSameRun = earlier.lastEpoch == 0 || other.firstEpochSeconds == earlier.firstEpochSeconds;
        if (isSameRun && std::min(other.lastEpoch, m_resumption.afterEpoch) > longest.lastEpoch) {
            source = file;
            longest = other;
        }
    }
    const auto damaged =
        copyHistory(source, m_resumption, [this](std::string_view lines) { m_file.write(lines); });
    if (damaged)
        m_warning = concat("line ", *damaged, " of ", source.string(),
                           " is damaged, so the run goes on without what it recorded");
    m_file.sync();
    return !damaged && earlier.lastEpoch > 0 && earlier.lastEpoch <= m_resumption.afterEpoch;
}

/// The oldest run keeps the first place. Of those that broke off since, the second keeps the furthest.
void RunFile::setAside(const RunProgress& earlier)
{
    std::error_code error;
    fs::path place = m_file.target().string() + ".previous";
    if (exists(place, error)) {
        place += "2";
        if (!earlier.isWhole && earlier.lastEpoch <= progressOf(place).lastEpoch)
            return;
    }
    rename(m_file.target(), place, error);
    if (error)
        throw WriteError(place, error.value());
    m_toPutBack = std::move(place);
}

void RunFile::finish()
{
    m_file.sync();
    std::error_code ignored;
    const fs::path toPutBack = std::exchange(m_toPutBack, {});
    if (!toPutBack.empty() && !m_progress.hasBegun && !m_progress.isWhole)
        rename(toPutBack, m_file.target(), ignored);
    for (const fs::path& file : filesSetAside()) {
        if (m_progress.isWhole ||
            (m_progress.lastEpoch > 0 && m_progress.lastEpoch >= progressOf(file).lastEpoch))
            remove(file, ignored);
    }
    m_file.commit();
}

/// Release 0.1 numbered them without end.
std::vector<fs::path> RunFile::filesSetAside() const
{
    const std::string stem = m_file.target().string() + ".previous";
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_file.target().parent_path(), ignored)) {
        const std::string name = entry.path().string();
        if (name.starts_with(stem) && name.find_first_not_of("0123456789", stem.size()) == std::string::npos)
            files.push_back(entry.path());
    }
    std::sort(files.begin(), files.end());
    return files;
}

} // namespace astarscope
