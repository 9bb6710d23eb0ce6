#pragma once

#include "core/records/profile.h"
#include "core/records/records.h"

// The keys of each record in a run file. The writer and the reader both follow these lists, by passing a
// `field(key, member)` of their own. Keys may be added; none may change its meaning or go.

namespace astarscope::schema {

constexpr std::string_view formatName = "astarscope-run";
constexpr int formatVersion = 1;

/// The value of "type", in the order of Record's alternatives.
constexpr Names<std::variant_size_v<Record>> typeNames{
    "run", "search",   "steps", "search_end", "backward", "memory",     "device",  "oom",
    "end", "training", "epoch", "batch",      "detail",   "detail_end", "gradient"};

/// Marks a key that is always written here, but that another program's training loop may not know.
struct IfKnown {};

/// Marks a key that is left out when its member has the default value.
struct Omissible : IfKnown {};

/// Marks costs that are omissible too, and that are written as the word "cost" where they equal those.
struct UnlessSameAs {
    const std::vector<float>& cost;
};

/// Matches T and const T, so that one list serves reading and writing.
template <class Given, class T>
concept Is = std::same_as<std::remove_const_t<Given>, T>;

/// What is written as an object inside a record.
template <class T>
concept Part = Is<T, SourceLine> || Is<T, LineMemory> || Is<T, RoleBytes> || Is<T, Keeper> ||
    Is<T, Capacity> || Is<T, Profile>;

void fields(Is<Stamp> auto& stamp, auto& field)
{
    field("epoch", stamp.epoch, Omissible{});
    field("batch", stamp.batch, Omissible{});
    field("phase", stamp.phase);
    field("step", stamp.step);
}

void fields(Is<RunStart> auto& run, auto& field)
{
    field("device", run.deviceId);
    field("device_name", run.deviceName);
    field("memory", run.memory);
    field("budget_bytes", run.budget);
    field("available_bytes", run.available);
}

void fields(Is<SearchStart> auto& search, auto& field)
{
    field("map_name", search.mapName);
    field("start", search.endpoints.start);
    field("goal", search.endpoints.goal);
    field("engine", search.options.engine);
    field("moves", search.options.moves);
    field("g_ratio", search.options.gRatio);
    field("max_steps", search.options.maxSteps, Omissible{});
    field("horizon", search.options.horizon);
    field("loss", search.loss);
    field("map", search.map);
    field("cost", search.cost, Omissible{});
    field("heuristic", search.heuristic, Omissible{});
    field("coarse_cells", search.coarseCells, Omissible{});
    field("coarse_parents", search.coarseParents, Omissible{});
    field("guide_weight", search.guideWeight, Omissible{});
    field("terrain", search.map.costs, UnlessSameAs{search.cost});
    field("picture", search.map.picture, Omissible{});
    field("demonstration", search.demonstration, Omissible{});
    field("encoder_bytes", search.encoderBytes, Omissible{});
}

void fields(Is<SearchSteps> auto& steps, auto& field)
{
    field("first", steps.first);
    field("order", steps.trace.order);
    field("relaxed", steps.trace.relaxed);
}

void fields(Is<SearchEnd> auto& end, auto& field)
{
    field("status", end.status);
}

void fields(Is<BackwardProgress> auto& progress, auto& field)
{
    field("steps", progress.steps);
}

void fields(Is<SearchGradient> auto& gradient, auto& field)
{
    field("by_cost", gradient.byCost);
}

void fields(Is<MemoryChange> auto& change, auto& field)
{
    fields(change.stamp, field);
    field("action", change.action);
    if (change.action <= MemoryAction::Free)
        field("owner", change.owner);
    if (change.action <= MemoryAction::ReleaseSegment) {
        field("pool", change.pool);
        field("segment", change.segment);
    }
    field("bytes", change.bytes);
    if (change.action <= MemoryAction::Free) {
        field("offset", change.offset);
        field("requested", change.requested);
        field("split_blocks", change.splitBlocks);
        field("split_bytes", change.splitBytes);
    }
}

void fields(Is<DeviceSample> auto& sample, auto& field)
{
    fields(sample.stamp, field);
    field("used_bytes", sample.used);
    field("total_bytes", sample.total);
}

void fields(Is<SourceLine> auto& place, auto& field)
{
    field("file", place.file);
    field("line", place.line);
    field("function", place.function, Omissible{});
    field("source", place.source, Omissible{});
    field("key", place.key, Omissible{});
}

void fields(Is<LineMemory> auto& line, auto& field)
{
    fields(line.place, field);
    field("bytes", line.atPeak);
    field("kept_bytes", line.kept);
    field("kept_losses", line.keptLosses, Omissible{});
    field("bytes_per_step", line.perStep, Omissible{});
    field("by_step", line.byStep, Omissible{});
}

void fields(Is<RoleBytes> auto& roles, auto& field)
{
    for (const Role role : enumValues<Role>()) {
        const std::string key(nameOf(role));
        field(key, roles[role]);
    }
}

void fields(Is<Keeper> auto& keeper, auto& field)
{
    field("path", keeper.path);
    field("cause", keeper.cause);
    field("bytes", keeper.bytes);
    field("stored", keeper.stored);
    field("to_edit", keeper.toEdit);
}

void fields(Is<Capacity> auto& capacity, auto& field)
{
    field("peak_reserved_bytes", capacity.peakReserved);
    field("least_bytes", capacity.least);
    field("least_expandable_bytes", capacity.leastIfExpandable);
}

void fields(Is<Profile> auto& profile, auto& field)
{
    field("device", profile.device, Omissible{});
    field("steps", profile.steps, Omissible{});
    field("checkpointed", profile.isCheckpointed, Omissible{});
    field("lines", profile.lines);
    field("later_peak_bytes", profile.laterPeak, Omissible{});
    field("roles", profile.roles, Omissible{});
    field("traceback", profile.traceback, Omissible{});
    field("keepers", profile.keepers, Omissible{});
    field("search", profile.searchUsed, Omissible{});
    field("search_difference", profile.searchDifference, Omissible{});
    field("capacity", profile.capacity, Omissible{});
    field("other_devices", profile.otherDevices, Omissible{});
}

void fields(Is<OomEvent> auto& oom, auto& field)
{
    field("epoch", oom.report.stamp.epoch);
    field("batch", oom.report.stamp.batch);
    field("map", oom.mapName);
    field("phase", oom.report.stamp.phase);
    field("step", oom.report.stamp.step);
    field("cause", oom.report.cause);
    field("owner", oom.report.owner, IfKnown{});
    field("requested_bytes", oom.report.requested, IfKnown{});
    field("segment_bytes", oom.report.segment, IfKnown{});
    field("allocated_bytes", oom.report.allocated);
    field("reserved_bytes", oom.report.reserved);
    field("budget_bytes", oom.report.budget);
    field("largest_free_block_bytes", oom.report.largestFreeBlock, IfKnown{});
    field("owners", oom.report.byOwner, IfKnown{});
    field("fitting_steps", oom.fittingSteps, IfKnown{});
    field("sparse_budget_bytes", oom.sparseBudget, IfKnown{});
    field("split_into", oom.splitInto, Omissible{});
    field("message", oom.message);
    field("remedy", oom.remedy);
    field("profile", oom.profile, Omissible{});
}

void fields(Is<TrainingStart> auto& training, auto& field)
{
    field("data", training.data);
    field("maps", training.maps, IfKnown{});
    field("engine", training.engine);
    field("recipe", training.recipe);
    field("epochs", training.epochs);
    field("settings", training.settings, Omissible{});
    field("search_device", training.searchDevice, Omissible{});
    field("search_reason", training.searchReason, Omissible{});
    field("traced", training.isTraced, Omissible{});
}

void fields(Is<BatchEnd> auto& batch, auto& field)
{
    field("epoch", batch.epoch);
    field("batch", batch.batch);
    field("batches", batch.batches, Omissible{});
    field("loss", batch.loss, Omissible{});
    field("peak_allocated_bytes", batch.peakAllocated);
    field("allocated_bytes", batch.allocated);
    field("reserved_bytes", batch.reserved);
    field("profile", batch.profile, Omissible{});
}

void fields(Is<KeptSearchStart> auto& detail, auto& field)
{
    field("epoch", detail.epoch);
    field("batch", detail.batch);
    field("reason", detail.reason);
    field("maps", detail.maps);
    field("budget_bytes", detail.budget, Omissible{});
}

void fields(Is<KeptSearchEnd> auto& /*end*/, auto& /*field*/) {}

void fields(Is<EpochEnd> auto& epoch, auto& field)
{
    field("epoch", epoch.epoch);
    field("loss", epoch.loss, Omissible{});
    field("validation_loss", epoch.validationLoss, Omissible{});
    field("opt", epoch.opt, Omissible{});
    field("exp", epoch.exp, Omissible{});
    field("hmean", epoch.hmean, Omissible{});
    field("cost_ratio", epoch.costRatio, Omissible{});
    field("chamfer", epoch.chamfer, Omissible{});
    field("seconds", epoch.seconds);
    field("peak_allocated_bytes", epoch.peakAllocated);
    field("allocated_bytes", epoch.allocated);
    field("reserved_bytes", epoch.reserved);
    field("owners", epoch.byOwner, IfKnown{});
    field("budget_bytes", epoch.budget, Omissible{});
    field("profile", epoch.profile, Omissible{});
}

void fields(Is<RunEnd> auto& end, auto& field)
{
    field("outcome", end.outcome);
    field("message", end.message, Omissible{});
    field("seconds", end.seconds);
    field("profile", end.profile, Omissible{});
}

} // namespace astarscope::schema
