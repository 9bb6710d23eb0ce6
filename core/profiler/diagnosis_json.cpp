#include "core/profiler/diagnosis.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "core/records/record_json.h"

namespace astarscope {
namespace {

using astarscope::toJson;

JsonObject toJson(const Holder& holder)
{
    JsonObject json = toJson(holder.place);
    json.set("bytes", holder.bytes);
    json.set("bytes_per_step", holder.bytesPerStep);
    return json;
}

JsonObject toJson(const Keeper& keeper)
{
    JsonObject json = toJson(keeper.stored);
    json.set("path", keeper.path);
    json.set("bytes", keeper.bytes);
    json.set("cause", keeper.cause);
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

void setFix(JsonObject& json, const Explanation& explanation)
{
    if (explanation.remedy.empty())
        return json.set("fix", nullptr);
    JsonObject fix = toJson(explanation.toEdit.value_or(SourceLine{}));
    fix.set("advice", explanation.remedy);
    json.set("fix", std::move(fix));
}

void setOom(JsonObject& json, const Run& run)
{
    if (run.oom())
        return json.set("oom", toJson(Record(*run.oom())));
    const Snapshot::Oom* const fatal = snapshotOf(run) ? snapshotOf(run)->fatalOom() : nullptr;
    if (!fatal)
        return json.set("oom", nullptr);
    JsonObject oom;
    oom.set("event", fatal->position);
    oom.set("requested_bytes", fatal->requested);
    oom.set("device_free_bytes", fatal->freeOnDevice);
    oom.set("traceback", listOf(fatal->traceback));
    json.set("oom", std::move(oom));
}

void setRoles(JsonObject& json, const std::optional<RoleBytes>& known)
{
    if (!known)
        return json.set("roles", nullptr);
    JsonObject roles;
    for (const Role role : enumValues<Role>())
        roles.set(std::string(nameOf(role)), (*known)[role]);
    json.set("roles", std::move(roles));
}

void setCapacity(JsonObject& json, const std::optional<Capacity>& capacity)
{
    for (const auto& [key, figure] :
         {std::pair{"least_capacity_bytes", &Capacity::least},
          std::pair{"least_expandable_capacity_bytes", &Capacity::leastIfExpandable},
          std::pair{"replayed_peak_reserved_bytes", &Capacity::peakReserved}})
        capacity ? json.set(key, (*capacity).*figure) : json.set(key, nullptr);
}

JsonObject toJson(const Run& run, const Explanation& explanation, HoldersAt at)
{
    const MemoryHistory& history = explanation.history;
    JsonObject json;
    json.set("verdict", explanation.verdict.name);
    json.set("summary", explanation.summary);
    json.set("remedy", explanation.remedy);
    setFix(json, explanation);
    json.set("keepers", listOf(history.keepers.value_or(std::vector<Keeper>())));
    json.set("device", history.device.deviceId);
    json.set("memory", history.device.memory);
    json.set("peak_allocated_bytes", history.peakAllocated);
    json.set("peak_reserved_bytes", history.peakReserved);
    json.set("allocated_bytes", history.allocated);
    json.set("reserved_bytes", history.reserved);
    setCapacity(json, history.capacity);
    if (const Snapshot* const snapshot = snapshotOf(run)) {
        json.set("events", snapshot->events);
        json.set("segments", snapshot->layoutAt(snapshot->events).size());
    }
    if (history.searchUsed)
        json.set("search", *history.searchUsed);
    setOom(json, run);
    json.set("holders", listOf(at == HoldersAt::Peak ? history.peak.holders : history.holdersAtEnd));
    setRoles(json, history.peak.roles);
    json.set("other_bytes", at == HoldersAt::Peak ? history.peak.otherBytes : 0);
    return json;
}

} // namespace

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

JsonObject toJson(const Diagnosis& diagnosis, HoldersAt at)
{
    const auto ofDevice = [&](std::size_t index) {
        return toJson(diagnosis.runs[index], diagnosis.explanations[index], at);
    };
    JsonObject json = ofDevice(diagnosis.urgent);
    if (diagnosis.runs.size() > 1) {
        std::vector<JsonObject> all;
        all.reserve(diagnosis.runs.size());
        for (std::size_t index = 0; index < diagnosis.runs.size(); ++index)
            all.push_back(ofDevice(index));
        json.set("devices", std::move(all));
    }
    return json;
}

} // namespace astarscope
