#include "core/records/source_files.h"

#include "core/base/text.h"
#include "core/storage/input_file.h"

#include <cstdlib>
#include <sstream>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostFiles = 1000;
constexpr std::uint64_t largestFile = 1 << 20;
constexpr std::size_t longestLine = 200;

std::vector<std::string> readLines(const std::string& file)
{
    std::vector<std::string> lines;
    try {
        std::istringstream text(file.ends_with(".py") && isFile(file) ? readFile(file, largestFile) : "");
        for (std::string line; std::getline(text, line);)
            lines.emplace_back(trimmed(line).substr(0, longestLine));
    } catch (const Error&) {
        return {};
    }
    return lines;
}

std::string linkedPath(const std::string& key)
{
    const char* const home = std::getenv("HOME");
    if (!home || key.find_first_not_of("0123456789abcdef") != std::string::npos)
        return {};
    std::error_code ignored;
    return read_symlink(fs::path(home) / ".cache/astarscope/sources" / key, ignored);
}

} // namespace

std::string SourceFiles::textAt(const std::string& file, std::int32_t line)
{
    auto found = m_linesOf.find(file);
    if (found == m_linesOf.end() && m_linesOf.size() < mostFiles)
        found = m_linesOf.emplace(file, readLines(file)).first;
    const bool isThere = found != m_linesOf.end() && line >= 1 && line <= std::ssize(found->second);
    return isThere ? found->second[line - 1] : "";
}

void SourceFiles::restore(Record& record)
{
    const auto restoreIn = [this](auto& alternative) {
        if constexpr (requires { alternative.profile; }) {
            if (!alternative.profile)
                return;
            auto profile = std::make_shared<Profile>(*alternative.profile);
            restore(*profile);
            alternative.profile = std::move(profile);
        }
    };
    std::visit(restoreIn, record);
}

void SourceFiles::restore(Profile& profile)
{
    for (LineMemory& line : profile.lines)
        restore(line.place);
    for (SourceLine& frame : profile.traceback)
        restore(frame);
    if (profile.keepers) {
        for (Keeper& keeper : *profile.keepers) {
            restore(keeper.stored);
            restore(keeper.toEdit);
        }
    }
    for (Profile& other : profile.otherDevices)
        restore(other);
}

void SourceFiles::restore(SourceLine& place)
{
    if (place.key.empty())
        return;
    const auto [entry, isNew] = m_pathOfKey.try_emplace(place.key);
    if (isNew)
        entry->second = linkedPath(place.key);
    if (entry->second.empty())
        return;
    place.file = entry->second;
    // After an edit, another line may have this one's number.
    const std::string beforeStrings = place.source.substr(0, place.source.find("\"…\""));
    if (std::string text = textAt(place.file, place.line); text.starts_with(beforeStrings))
        place.source = std::move(text);
}

} // namespace astarscope
