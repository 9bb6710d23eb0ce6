#include "core/runs/snapshots/stack_reader.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"

#include <algorithm>

namespace astarscope {
namespace {

constexpr std::int32_t unread = -1;
constexpr std::size_t mostLines = 100'000;

bool isPython(std::string_view file, std::int64_t line)
{
    return line > 0 && (file.ends_with(".py") || file.ends_with(".ipynb") || file.starts_with('<'));
}

bool isInstalled(std::string_view file)
{
    constexpr std::array signs{"site-packages", "dist-packages", "/lib/python3", "<frozen ",
                               "<eval_with_key>"};
    return std::any_of(signs.begin(), signs.end(),
                       [&](const char* sign) { return file.find(sign) != std::string_view::npos; });
}

/// Empty if it is missing, as it will be on any other machine.
std::string readSource(const std::string& file)
{
    constexpr std::uint64_t mostBytes = 1 << 20;
    try {
        return file.ends_with(".py") && isFile(file) ? readFile(file, mostBytes) : "";
    } catch (const Error&) {
        return "";
    }
}

std::vector<std::string_view> splitLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::string_view line = lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

} // namespace

StackReader::StackReader(const Pickle& pickle)
    : m_pickle(pickle),
      m_places{{.source = "no Python frame"}, {.source = "from before the trace"}},
      m_isInstalled(m_places.size(), true),
      m_known(pickle.objectCount(), unread)
{
}

BackwardReplay::Maker StackReader::makerOf(const PickledRecord& record)
{
    const std::span<const Pickle::Object> frames = record.list("frames");
    if (frames.empty())
        return withoutPython;
    std::int32_t& known = m_known[static_cast<std::size_t>(*record.find("frames"))];
    if (known != unread)
        return m_makers[known];
    BackwardReplay::Maker maker = withoutPython;
    for (const Pickle::Object frame : frames) {
        const std::int32_t line = lineOf(frame);
        if (line == withoutPython.line)
            continue;
        constexpr std::uint32_t fnvPrime = 16'777'619;
        maker.stack = std::max((maker.stack ^ line) * fnvPrime, 1U);
        if (maker.line == withoutPython.line || (m_isInstalled[maker.line] && !m_isInstalled[line]))
            maker.line = line;
    }
    known = static_cast<std::int32_t>(m_makers.size());
    return m_makers.emplace_back(maker);
}

std::vector<std::int32_t> StackReader::linesOf(const PickledRecord& record)
{
    constexpr std::size_t mostFrames = 200;
    const std::span<const Pickle::Object> frames = record.list("frames");
    std::vector<std::int32_t> lines;
    for (const Pickle::Object frame : frames.first(std::min(frames.size(), mostFrames))) {
        if (const std::int32_t line = lineOf(frame); line != withoutPython.line)
            lines.insert(lines.begin(), line);
    }
    return lines;
}

std::int32_t StackReader::lineOf(Pickle::Object frame)
{
    std::int32_t& known = m_known[static_cast<std::size_t>(frame)];
    if (known != unread && m_pickle.kindOf(frame) == Pickle::Kind::Dictionary)
        return known;
    const PickledRecord record(m_pickle, frame, "a frame");
    const std::string_view file = record.text("filename");
    // Python gives -1 for code that belongs to no line.
    const std::int64_t line = m_pickle.integerOf(record.find("line").value_or(frame)).value_or(0);
    if (!isPython(file, line) || line > Snapshot::never)
        return known = withoutPython.line;
    const auto [entry, isNew] = m_lineAt.try_emplace({file, line}, m_places.size());
    if (isNew) {
        if (m_lineAt.size() > mostLines)
            throw InputError(concat("it names more than ", counted(mostLines, "source line")));
        m_places.push_back(
            {std::string(file), static_cast<std::int32_t>(line), std::string(record.text("name"))});
        m_isInstalled.push_back(isInstalled(file));
    }
    return known = entry->second;
}

std::vector<SourceLine> StackReader::places() &&
{
    constexpr int mostFiles = 1000;
    constexpr std::size_t longestSource = 200;
    auto entry = m_lineAt.begin();
    for (int files = 0; files < mostFiles && entry != m_lineAt.end(); ++files) {
        const std::string_view file = entry->first.first;
        const std::string source = readSource(std::string(file));
        const std::vector<std::string_view> lines = splitLines(source);
        for (; entry != m_lineAt.end() && entry->first.first == file; ++entry) {
            if (SourceLine& place = m_places[entry->second]; place.line <= std::ssize(lines))
                place.source = trimmed(lines[place.line - 1]).substr(0, longestSource);
        }
    }
    return std::move(m_places);
}

} // namespace astarscope
