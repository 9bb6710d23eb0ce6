#include "app/commands.h"
#include "core/base/text.h"
#include "core/runs/json_object.h"
#include "core/runs/profiles/explanation.h"
#include "core/runs/record_json.h"
#include "core/runs/snapshots/snapshot_runs.h"

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace astarscope::app {
namespace {

constexpr std::size_t rowsShown = 10;

JsonObject toJson(const SourceLine& place)
{
    JsonObject json;
    if (place.file.empty()) {
        json.set("file", nullptr);
        json.set("line", nullptr);
    } else {
        json.set("file", place.file);
        json.set("line", place.line);
    }
    json.set("source", place.source);
    return json;
}

JsonObject toJson(const Holder& holder)
{
    JsonObject json = toJson(holder.place);
    json.set("bytes", holder.bytes);
    json.set("bytes_per_step", holder.bytesPerStep);
    return json;
}

template <class Item>
std::vector<JsonObject> listOf(const std::vector<Item>& items)
{
    std::vector<JsonObject> list;
    list.reserve(items.size());
    for (const Item& item : items)
        list.push_back(toJson(item));
    return list;
}

void setOom(JsonObject& json, const Run& run)
{
    const Snapshot* const snapshot = snapshotOf(run);
    if (run.oom())
        return json.set("oom", astarscope::toJson(*run.oom()));
    if (!snapshot || snapshot->ooms.empty())
        return json.set("oom", nullptr);
    const Snapshot::Oom& last = snapshot->ooms.back();
    JsonObject oom;
    oom.set("event", last.position);
    oom.set("requested_bytes", last.requested);
    oom.set("device_free_bytes", last.freeOnDevice);
    oom.set("traceback", listOf(last.traceback));
    json.set("oom", std::move(oom));
}

JsonObject toJson(const Run& run, const Explanation& explanation)
{
    JsonObject json;
    json.set("verdict", explanation.verdict);
    json.set("summary", explanation.summary);
    json.set("remedy", explanation.remedy);
    json.set("device", run.start()->deviceId);
    json.set("memory", run.start()->memory);
    json.set("peak_allocated_bytes", explanation.peakAllocated);
    json.set("allocated_bytes", explanation.allocated);
    json.set("reserved_bytes", explanation.reserved);
    if (const Snapshot* const snapshot = snapshotOf(run)) {
        json.set("events", snapshot->events);
        json.set("segments", snapshot->layoutAt(snapshot->events).size());
    }
    setOom(json, run);
    json.set("holders", listOf(explanation.holders));
    json.set("other_bytes", explanation.otherBytes);
    return json;
}

/// A name in a file may hold a line break, which would pass for another row.
void printLine(std::string text)
{
    std::replace(text.begin(), text.end(), '\n', ' ');
    std::cout << text << '\n';
}

void printRow(std::string_view bytes, std::string_view perStep, std::string_view holder)
{
    constexpr int width = 11;
    std::cout << std::setw(width) << bytes << std::setw(width) << perStep << "  ";
    printLine(std::string(holder));
}

void printTraceback(const Run& run)
{
    std::span<const SourceLine> traceback;
    if (const Snapshot* const snapshot = snapshotOf(run); snapshot && !snapshot->ooms.empty())
        traceback = snapshot->ooms.back().traceback;
    else if (run.oom() && run.oom()->profile)
        traceback = run.oom()->profile->traceback;
    if (!traceback.empty())
        std::cout << "Where it ran out, innermost last:\n";
    for (const SourceLine& frame : traceback.last(std::min(traceback.size(), rowsShown)))
        printLine(concat("    ", describe(frame), frame.source.empty() ? "" : "  ", frame.source));
}

void printText(const Run& run, const Explanation& explanation)
{
    printLine(explanation.summary);
    if (!explanation.remedy.empty())
        printLine(explanation.remedy);
    std::cout << concat("\nPeak ", formatBytes(explanation.peakAllocated), " of ",
                        nameOf(run.start()->memory), "; at the end ", formatBytes(explanation.allocated),
                        " allocated and ", formatBytes(explanation.reserved), " reserved.\n");
    printTraceback(run);
    if (explanation.holders.empty())
        return;
    printRow(snapshotOf(run) ? "At the end" : "At the peak", "A step", "Holder");
    const std::span holders(explanation.holders);
    for (const auto& [place, bytes, perStep] : holders.first(std::min(holders.size(), rowsShown))) {
        printRow(formatBytes(bytes), perStep > 0 ? formatBytes(perStep) : "",
                 place.file.empty() || place.source.empty() ? describe(place)
                                                            : concat(describe(place), "  ", place.source));
    }
    if (explanation.otherBytes > 0)
        printRow(formatBytes(explanation.otherBytes), "", "other memory, which no traced line made");
}

} // namespace

ExitCode explain(const std::string& path, bool asJson)
{
    const std::vector<Run> runs = readRunsOrSnapshot(path);
    std::vector<std::pair<const Run*, Explanation>> devices;
    devices.reserve(runs.size());
    for (const Run& run : runs)
        devices.emplace_back(&run, astarscope::explain(run));
    if (!asJson) {
        for (const auto& [run, explanation] : devices) {
            if (devices.size() > 1)
                std::cout << (run == runs.data() ? "" : "\n") << "On " << run->start()->deviceId << ":\n";
            printText(*run, explanation);
        }
        return ExitCode::Done;
    }
    const auto urgencyOf = [](const auto& device) {
        const Snapshot* const snapshot = snapshotOf(*device.first);
        return std::pair(snapshot && !snapshot->ooms.empty(), device.second.peakAllocated);
    };
    const auto worst = std::max_element(devices.begin(), devices.end(), [&](const auto& a, const auto& b) {
        return urgencyOf(a) < urgencyOf(b);
    });
    JsonObject json = toJson(*worst->first, worst->second);
    if (devices.size() > 1) {
        std::vector<JsonObject> all;
        all.reserve(devices.size());
        for (const auto& [run, explanation] : devices)
            all.push_back(toJson(*run, explanation));
        json.set("devices", std::move(all));
    }
    std::cout << json.indented() << '\n';
    return ExitCode::Done;
}

} // namespace astarscope::app
