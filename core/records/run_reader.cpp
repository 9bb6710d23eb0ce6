#include "core/records/run_reader.h"

#include "core/base/text.h"
#include "core/device/cpu_device.h"
#include "core/records/record_parser.h"
#include "core/records/record_schema.h"
#include "core/records/run_lines.h"
#include "core/records/source_files.h"
#include "core/storage/input_file.h"

#include <fstream>

namespace astarscope {
namespace {

constexpr std::size_t chunkBytes = std::size_t{1} << 20;
constexpr std::size_t longestLine = std::size_t{2} << 30;

struct Line {
    std::string_view text;
    std::optional<Record> record;
    std::string fault;

    void parse()
    {
        try {
            if (!trimmed(text).empty())
                record = parseRecord(text);
        } catch (const InputError& error) {
            fault = error.what();
        }
    }
};

} // namespace

struct RunReader::State {
    explicit State(const std::filesystem::path& filePath) : path(filePath), file(filePath) {}

    std::filesystem::path path;
    InputFile file;
    SourceFiles sources;
    ThreadPool threads{usableCores()};
    std::string pending; ///< The start of a line whose end has not been read.
    std::int64_t linesRead = 0;
    bool hasStarted = false;

    [[noreturn]] void fail(const std::string& cause) const
    {
        throw InputError(concat(path.string(), ", line ", linesRead + 1, ": ", cause));
    }

    [[noreturn]] void failAsForeign() const
    {
        fail(concat("this is not a run file, which starts with a \"run\" record in the format ",
                    schema::formatName));
    }

    /// Parsing takes most of the time, and no line depends on another.
    void parse(std::vector<Line>& lines)
    {
        constexpr std::size_t linesAtOnce = 128;
        threads.forEach(static_cast<int>(lines.size() / linesAtOnce) + 1, [&](int group) {
            const std::span rest = std::span(lines).subspan(group * linesAtOnce);
            for (Line& line : rest.first(std::min(linesAtOnce, rest.size())))
                line.parse();
        });
    }

    void passOn(Line& line, const std::function<void(Record)>& take)
    {
        if (trimmed(line.text).empty())
            return;
        if (!hasStarted && headOf(line.text).format != schema::formatName)
            failAsForeign();
        if (!line.fault.empty())
            fail(line.fault);
        try {
            if (line.record) {
                sources.restore(*line.record);
                take(std::move(*line.record));
            }
        } catch (const InputError& error) {
            fail(error.what());
        }
        hasStarted = true;
    }
};

RunReader::RunReader(const std::filesystem::path& path) : m_state(std::make_unique<State>(path)) {}

RunReader::~RunReader() = default;

bool RunReader::readSome(const std::function<void(Record)>& take)
{
    State& state = *m_state;
    const std::size_t scanned = state.pending.size();
    const std::size_t added = state.file.readInto(state.pending, chunkBytes);

    const std::string_view text = state.pending;
    std::vector<Line> lines;
    std::size_t start = 0;
    for (std::size_t end = text.find('\n', scanned); end != std::string_view::npos;
         end = text.find('\n', start)) {
        lines.push_back({text.substr(start, end - start)});
        start = end + 1;
    }
    state.parse(lines);
    for (Line& line : lines) {
        state.passOn(line, take);
        ++state.linesRead;
    }

    const bool isAtEnd = added < chunkBytes;
    const std::string_view rest = trimmed(text.substr(start));
    if (isAtEnd && rest.ends_with('}') && isJsonObject(rest)) {
        Line last{rest}; // Whole, but for its line end.
        last.parse();
        state.passOn(last, take);
        start = text.size();
    } else if (!state.hasStarted && !rest.empty() && (!rest.starts_with('{') || !isAtEnd)) {
        state.failAsForeign();
    } else if (rest.size() > longestLine) {
        state.fail(concat("it is longer than the limit of ", formatBytes(longestLine)));
    }
    state.pending.erase(0, start);
    return !isAtEnd;
}

bool RunReader::wasReplaced() const
{
    return m_state->file.wasReplaced();
}

Run readRun(const std::filesystem::path& path)
{
    Run run;
    RunReader reader(path);
    while (reader.readSome([&](Record record) { run.append(std::move(record)); })) {
    }
    if (!run.start())
        throw InputError(concat(path.string(), ": the run file holds no whole record"));
    return run;
}

bool looksLikeRunFile(const std::filesystem::path& path)
{
    return extensionOf(path) == ".jsonl" || (isFile(path) && std::ifstream(path).get() == '{');
}

} // namespace astarscope
