#include "core/records/run_file.h"

#include "core/base/text.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

fs::path checkedRunPath(fs::path path, bool force)
{
    std::error_code ignored;
    const bool isStream = path.string().starts_with("/dev/std") ||
                          path.string().starts_with("/dev/fd/"); // Standard output may lead to any file.
    if (!force && !isStream && is_regular_file(path, ignored) && !is_empty(path, ignored) &&
        !startsAsRun(path))
        throw InputError(concat(path.string(),
                                " exists and is not a run file, so it will not be replaced without --force"));
    return path;
}

/// Its first line may be the one that is damaged.
bool isResumable(const fs::path& path, const Resumption& resumption)
{
    return resumption.afterEpoch > 0 && !startsAsRun(path) && progressOf(path).isTraining;
}

/// People attach run files to bug reports.
std::string withoutHome(std::string_view lines)
{
    const char* const variable = std::getenv("HOME");
    std::string home = variable ? variable : "";
    home.erase(home.find_last_not_of('/') + 1);
    const auto isInName = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter > 127;
    };
    std::string text(lines);
    for (std::size_t at = 0; home.starts_with('/') && (at = text.find(home, at + 1)) != std::string::npos;) {
        if (!isInName(text[at + home.size()]))
            text.replace(at, home.size(), "~");
    }
    return text;
}

} // namespace

RunFile::RunFile(const fs::path& path, Resumption resumption, bool force)
    : m_file(checkedRunPath(path, force || isResumable(path, resumption))), m_resumption(resumption)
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
        m_file.write(withoutHome(lines));
        if (!lines.empty() && !std::exchange(m_hasTakenOver, true) && !m_file.target().empty())
            takeOverPath();
        RecordHead last;
        while (!lines.empty()) {
            const std::string_view line = lines.substr(0, lines.find('\n'));
            m_progress.add(last = headOf(line));
            lines.remove_prefix(std::min(line.size() + 1, lines.size()));
        }
        if (last.type == "end")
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
    const bool hasAllOfIt =
        (m_resumption.afterEpoch > 0 || m_resumption.afterBatch > 0) && carryOverHistory(earlier);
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
    const auto damaged = copyHistory(source, m_resumption,
                                     [this](std::string_view lines) { m_file.write(withoutHome(lines)); });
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
