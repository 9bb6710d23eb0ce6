#include "core/profiler/sources/snapshot/stack_reader.h"

#include "core/base/text.h"
#include "core/records/source_files.h"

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
    const auto has = [&](const char* sign) { return file.find(sign) != std::string_view::npos; };
    return std::any_of(signs.begin(), signs.end(), has) &&
           !has("/neural_astar/"); // Its lines are the subject.
}

/// What a stack of C++ frames alone is doing. The first of these that any of its frames shows decides.
struct Activity {
    std::string_view name;
    std::vector<std::string_view> signs; ///< In a function's name.
};

const std::array activities{
    Activity{"cuBLAS's workspace",
             {"BlasHandle", "BlasLtWorkspace", "WorkspaceForHandle", "getNewWorkspace"}},
    Activity{"cuDNN's workspace", {"run_conv_plan", "allocate_workspace"}},
    Activity{"communication between ranks", {"c10d::"}},
    Activity{"the backward pass", {"torch::autograd::Engine", "torch::autograd::generated"}},
    Activity{"the optimiser", {"torch::optim", "_foreach_", "_fused_adam"}},
    Activity{"other C++ code", {""}},
};

std::int32_t placeOfActivity(std::string_view function)
{
    const auto isIn = [&](std::string_view sign) { return function.find(sign) != std::string_view::npos; };
    const auto* const activity =
        std::find_if(activities.begin(), activities.end(), [&](const Activity& each) {
            return std::any_of(each.signs.begin(), each.signs.end(), isIn);
        });
    return StackReader::beforeTrace.line + 1 + static_cast<std::int32_t>(activity - activities.begin());
}

} // namespace

StackReader::StackReader(const Pickle& pickle)
    : m_pickle(pickle),
      m_places{{.source = "no Python frame"}, {.source = "from before the trace"}},
      m_known(pickle.objectCount(), unread)
{
    for (const Activity& activity : activities)
        m_places.push_back({.source = std::string(activity.name)});
    m_isInstalled.assign(m_places.size(), true);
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
    std::int32_t activity = Snapshot::never;
    for (const Pickle::Object frame : frames) {
        const std::int32_t line = lineOf(frame);
        if (m_places[line].file.empty()) {
            activity = std::min(activity, line);
            continue;
        }
        constexpr std::uint32_t fnvPrime = 16'777'619;
        maker.stack = std::max((maker.stack ^ line) * fnvPrime, 1U);
        if (maker.line == withoutPython.line || (m_isInstalled[maker.line] && !m_isInstalled[line]))
            maker.line = line;
    }
    if (maker.stack == 0)
        maker.line = activity;
    known = static_cast<std::int32_t>(m_makers.size());
    return m_makers.emplace_back(maker);
}

std::vector<std::int32_t> StackReader::linesOf(const PickledRecord& record)
{
    constexpr std::size_t mostFrames = 200;
    const std::span<const Pickle::Object> frames = record.list("frames");
    std::vector<std::int32_t> lines;
    for (const Pickle::Object frame : frames.first(std::min(frames.size(), mostFrames))) {
        if (const std::int32_t line = lineOf(frame); !m_places[line].file.empty())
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
        return known = placeOfActivity(record.find("name") ? record.text("name") : "");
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
    SourceFiles files;
    for (SourceLine& place : m_places) {
        if (!place.file.empty())
            place.source = files.textAt(place.file, place.line);
    }
    return std::move(m_places);
}

} // namespace astarscope
