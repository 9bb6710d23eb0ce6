#include "core/base/text.h"
#include "core/profiler/diagnosis.h"

#include <algorithm>

namespace astarscope {
namespace {

using Lines = std::vector<std::string>;

template <class Item>
std::span<const Item> firstOf(const std::vector<Item>& items, std::size_t most)
{
    return std::span(items).first(std::min(items.size(), most));
}

std::string withSource(const SourceLine& place)
{
    return place.file.empty() || place.source.empty() ? describe(place)
                                                      : concat(describe(place), "  ", place.source);
}

std::string row(std::string_view bytes, std::string_view perStep, std::string_view holder)
{
    const auto padded = [](std::string_view text) {
        constexpr std::size_t width = 11;
        return concat(std::string(width - std::min(text.size(), width), ' '), text);
    };
    return concat(padded(bytes), padded(perStep), "  ", holder);
}

void addAnswer(Lines& lines, const Explanation& explanation)
{
    lines.push_back(explanation.summary);
    if (explanation.toEdit && !explanation.toEdit->file.empty())
        lines.push_back("Change " + withSource(*explanation.toEdit));
    if (!explanation.remedy.empty())
        lines.push_back(explanation.remedy);
}

void addHolders(Lines& lines, const MemoryHistory& history, HoldersAt at, std::size_t most)
{
    const std::vector<Holder>& holders = at == HoldersAt::End ? history.holdersAtEnd : history.peak.holders;
    if (holders.empty())
        return;
    const bool grows = at == HoldersAt::Peak && history.peak.bytesPerStep() > 0;
    const char* const peak = history.oom ? "At the OOM" : "At the peak";
    lines.push_back(row(at == HoldersAt::End ? "At the end" : peak, grows ? "A step" : "", "Made by"));
    for (const auto& [place, bytes, perStep] : firstOf(holders, most))
        lines.push_back(
            row(formatBytes(bytes), grows && perStep > 0 ? formatBytes(perStep) : "", withSource(place)));
    if (at == HoldersAt::Peak && history.peak.otherBytes > 0) {
        lines.push_back(row(formatBytes(history.peak.otherBytes), "",
                            history.device.memory == MemoryKind::Host
                                ? "the rest of the process, which is not tensors"
                                : "the allocator's rounding, and what no line made"));
    }
}

void addTraceback(Lines& lines, std::string_view heading, std::span<const SourceLine> traceback)
{
    constexpr std::size_t most = 10;
    if (!traceback.empty())
        lines.insert(lines.end(), {"", concat(heading, ", innermost last:")});
    for (const SourceLine& frame : traceback.last(std::min(traceback.size(), most)))
        lines.push_back("    " + withSource(frame));
}

void addDevice(Lines& lines, const Explanation& explanation, HoldersAt at)
{
    constexpr std::size_t mostRows = 10;
    const MemoryHistory& history = explanation.history;
    addAnswer(lines, explanation);
    lines.emplace_back();
    const Lines figures = describeFigures(history);
    lines.insert(lines.end(), figures.begin(), figures.end());
    if (history.oom)
        addTraceback(lines, "Where it ran out", history.oom->traceback);
    if (history.failure)
        addTraceback(lines, "Where it failed", history.failure->traceback);
    if (history.keepers && !history.keepers->empty()) {
        lines.insert(lines.end(), {"", row("Kept", "", "Kept by")});
        for (const Keeper& keeper : firstOf(*history.keepers, mostRows))
            lines.push_back(
                row(formatBytes(keeper.bytes), "", concat(keeper.path, ", at ", withSource(keeper.stored))));
    }
    lines.emplace_back();
    addHolders(lines, history, at, mostRows);
}

/// A name in a file may hold a line break, which would pass for another row, or a terminal's commands.
std::string textOf(Lines lines)
{
    for (std::string& line : lines)
        line = withoutControls(line);
    return joined(lines, "\n") + '\n';
}

} // namespace

std::vector<std::string> describeFigures(const MemoryHistory& history)
{
    Lines lines{concat("On ", history.device.deviceId,
                       history.peak.roles && history.device.memory == MemoryKind::Host ? ", tensors peak at "
                                                                                       : ", the peak is ",
                       formatBytes(history.peakAllocated), " of ", nameOf(history.device.memory), ", and ",
                       formatBytes(history.allocated), " is in use at the end.")};
    Lines parts;
    for (const Role role : enumValues<Role>()) {
        if (const std::int64_t bytes = history.peak.roles.value_or(RoleBytes{})[role]; bytes > 0)
            parts.push_back(concat(describe(role), " ", formatBytes(bytes)));
    }
    if (!parts.empty())
        lines.push_back(concat("By role: ", joined(parts, ", "), "."));
    if (const std::optional<Capacity>& capacity = history.capacity; capacity && capacity->least > 0) {
        lines.push_back(concat("Replayed through PyTorch's GPU allocator, these allocations reserve ",
                               formatBytes(capacity->peakReserved), " and fit in ",
                               formatBytes(capacity->least), ". With expandable_segments they would need ",
                               formatBytes(capacity->leastIfExpandable), "."));
    }
    return lines;
}

std::string describeInFull(const Diagnosis& diagnosis, HoldersAt at)
{
    Lines lines;
    addDevice(lines, diagnosis.explanations[diagnosis.urgent], at);
    for (std::size_t index = 0; index < diagnosis.explanations.size(); ++index) {
        if (index == diagnosis.urgent)
            continue;
        lines.insert(lines.end(),
                     {"", concat("On ", diagnosis.explanations[index].history.device.deviceId, ":")});
        addDevice(lines, diagnosis.explanations[index], at);
    }
    return textOf(std::move(lines));
}

std::string describeBriefly(const Diagnosis& diagnosis)
{
    constexpr std::size_t mostRows = 4;
    const Explanation& explanation = diagnosis.explanations[diagnosis.urgent];
    Lines lines;
    addAnswer(lines, explanation);
    lines.push_back(describeFigures(explanation.history).front());
    addHolders(lines, explanation.history, HoldersAt::Peak, mostRows);
    return textOf(std::move(lines));
}

} // namespace astarscope
