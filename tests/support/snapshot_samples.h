#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Writes the pickles of PyTorch memory snapshots, a value at a time.

namespace astarscope::test::pickled {

template <class Number>
std::string withOperand(std::string opcode, Number number)
{
    return opcode.append(reinterpret_cast<const char*>(&number), sizeof number);
}

inline std::string number(std::int64_t value)
{
    return withOperand("\x8a\x08", value);
}

inline std::string text(const std::string& value)
{
    return withOperand("X", static_cast<std::uint32_t>(value.size())) + value;
}

inline std::string list(const std::vector<std::string>& items)
{
    std::string bytes = "](";
    for (const std::string& item : items)
        bytes += item;
    return bytes + 'e';
}

inline std::string dictionary(const std::vector<std::pair<std::string, std::string>>& entries)
{
    std::string bytes = "}(";
    for (const auto& [key, value] : entries)
        bytes += text(key) + value;
    return bytes + 'u';
}

inline std::string frame(const std::string& file, int line, const std::string& function = "forward")
{
    return dictionary({{"name", text(function)}, {"filename", text(file)}, {"line", number(line)}});
}

/// As PyTorch gives them: C++, then its own Python, and then the user's line.
inline std::string framesTo(const std::string& file, int line)
{
    return list({frame("??", 0), frame("/env/site-packages/torch/functional.py", 7), frame(file, line),
                 frame("main.py", 1)});
}

inline std::string block(std::int64_t bytes, const std::string& frames = {})
{
    return dictionary({{"size", number(bytes)},
                       {"requested_size", number(bytes)},
                       {"state", text(frames.empty() ? "inactive" : "active_allocated")},
                       {"frames", frames.empty() ? list({}) : frames}});
}

inline std::string segment(std::int64_t address, std::int64_t bytes, const std::vector<std::string>& blocks,
                           int device = 0, bool isExpandable = false)
{
    return dictionary({{"device", number(device)},
                       {"address", number(address)},
                       {"total_size", number(bytes)},
                       {"is_expandable", isExpandable ? "\x88" : "\x89"},
                       {"blocks", list(blocks)}});
}

/// Events are a millisecond apart.
class Trace {
public:
    Trace& add(const std::string& action, std::int64_t address, std::int64_t bytes,
               const std::string& frames = list({}))
    {
        m_events.push_back(dictionary({{"action", text(action)},
                                       {action == "oom" ? "device_free" : "addr", number(address)},
                                       {"size", number(bytes)},
                                       {"time_us", number(now() + 1000)},
                                       {"frames", frames}}));
        return *this;
    }

    Trace& free(std::int64_t address, std::int64_t bytes)
    {
        return add("free_requested", address, bytes).add("free_completed", address, bytes);
    }

    std::string annotation(const std::string& stage, const std::string& name) const
    {
        return dictionary({{"stage", text(stage)},
                           {"name", text(name)},
                           {"device", number(0)},
                           {"time_us", number(now())}});
    }

    std::string events() const { return list(m_events); }

private:
    std::int64_t now() const { return 1'700'000'000'000'000 + 1000 * std::ssize(m_events); }

    std::vector<std::string> m_events;
};

inline std::string snapshot(const std::vector<std::string>& segments, const std::vector<std::string>& traces,
                            const std::vector<std::string>& annotations = {})
{
    return "\x80\x04" +
           dictionary({{"segments", list(segments)},
                       {"device_traces", list(traces)},
                       {"external_annotations", list(annotations)}}) +
           '.';
}

/// On device 0, a loop keeps 1 MiB a step from line 2 of `file`, and runs out after 40. Device 1 is idle.
inline std::string loopThatRunsOut(const std::string& file)
{
    constexpr std::int64_t base = std::int64_t{1} << 40;
    constexpr std::int64_t step = 1 << 20;
    Trace trace;
    std::vector<std::string> blocks;
    const std::string start = trace.annotation("START", "<b>forward</b>");
    for (int index = 0; index < 40; ++index) {
        trace.add("segment_map", base + index * step, step)
            .add("alloc", base + index * step, step, framesTo(file, 2));
        blocks.push_back(block(step, framesTo(file, 2)));
    }
    const std::string end = trace.annotation("END", "<b>forward</b>");
    trace.add("oom", 4096, step, framesTo(file, 3));
    return snapshot({segment(base, 40 * step, blocks, 0, true),
                     segment(2 * base, 2 * step, {block(512, framesTo(file, 9)), block(2 * step - 512)}, 1)},
                    {trace.events(), list({})}, {start, end});
}

} // namespace astarscope::test::pickled
