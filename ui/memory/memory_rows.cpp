#include "ui/memory/memory_rows.h"

#include "ui/common/wording.h"
#include "ui/widgets/colours.h"

namespace astarscope::ui {
namespace {

using Rows = std::vector<FigureTable::Row>;

FigureTable::Row bytesRow(const QString& name, std::int64_t bytes, const QString& help,
                          const QColor& swatch = {})
{
    return {{name, textOf(formatBytes(bytes))},
            help + textOf(" Exactly ", groupDigits(bytes), " bytes."),
            swatch};
}

void addAllocatorRows(Rows& rows, const Run& run, std::int32_t position)
{
    const MemoryStats stats = run.memory().statsAt(position);
    const std::int64_t allocated = stats.allocatedBytes.all.current;
    const std::int64_t reserved = stats.reservedBytes.all.current;
    rows.push_back(
        {{capitalised(textOf(nameOf(run.start()->memory), ", ")) + describePosition(run, position)}});
    rows.push_back(bytesRow("Allocated", allocated, "Blocks that the job is using."));
    for (const Owner owner : OomReport{.byOwner = stats.byOwner}.topOwners())
        rows.push_back(bytesRow(textOf(describe(owner)), stats.byOwner[owner],
                                "This owner's part of the allocated memory.", colours().of(owner)));
    rows.push_back(bytesRow("Cached", reserved - allocated,
                            "Reserved but free: kept for later requests, and not a leak."));
    rows.push_back(bytesRow("Reserved", reserved, "Segments taken from the device: allocated plus cached."));
    rows.push_back(bytesRow("Peak allocated", stats.allocatedBytes.all.peak,
                            "The most that was allocated up to this step."));
    rows.push_back(bytesRow("Budget", run.start()->budget, "The most that may be reserved."));
}

void addDeviceRows(Rows& rows, const Run& run, std::int32_t position)
{
    const std::optional<DeviceSample> sample = run.deviceSampleAt(position);
    if (!sample)
        return;
    // The device was asked at its own moment, so compare it with the allocator then.
    const std::int32_t askedAt = std::min(run.positionOf(sample->stamp), run.lastPosition());
    const std::int64_t outside =
        std::max<std::int64_t>(0, sample->used - run.memory().sampleAt(askedAt).reserved);
    const bool isHost = run.start()->memory == MemoryKind::Host;
    rows.push_back(
        {{(isHost ? "Process, polled at " : "Device, polled at ") + describePosition(run, askedAt)}});
    rows.push_back(bytesRow(isHost ? "Resident" : "Used", sample->used,
                            isHost ? "The whole process's memory, as top shows it."
                                   : "By all programs, as nvidia-smi shows it."));
    rows.push_back(bytesRow(isHost ? "Program, other runs" : "Driver, other programs", outside,
                            "What is in use beyond this run's reserved memory."));
    rows.push_back(
        bytesRow(isHost ? "Machine total" : "Total", sample->total,
                 isHost ? "The machine's memory, or its container's limit." : "The GPU's memory."));
}

void addForecastRows(Rows& rows, const Forecast& forecast)
{
    rows.push_back({{textOf("Projected for ", counted(forecast.steps, "step"))}});
    rows.push_back(bytesRow("This engine", forecast.bytesPerStep,
                            "What the engine saves of a step for the backward pass."));
    rows.push_back(bytesRow("Published code", publishedBytesPerStep(forecast.shape.size),
                            "Sixteen bytes a cell, for each step."));
    for (auto row = rows.end() - 2; row != rows.end(); ++row)
        row->columns.back() += " a step";
    rows.push_back(
        {{"Budget runs out", forecast.oomStep ? textOf("step ", groupDigits(*forecast.oomStep)) : "never"},
         "The first step that will not fit."});
    rows.push_back({{"Largest batch", textOf(counted(forecast.largestBatch, "map"))},
                    "How many searches like this one fit the budget at once."});
}

void addEpochRows(Rows& rows, const EpochEnd& epoch, MemoryKind memory)
{
    rows.push_back({{capitalised(textOf(nameOf(memory), " after epoch ", epoch.epoch))}});
    rows.push_back(
        bytesRow("Held at the end", epoch.allocated, "What outlives the epoch. It should not grow."));
    for (const Owner owner : OomReport{.byOwner = epoch.byOwner}.topOwners())
        rows.push_back(bytesRow(textOf(describe(owner)), epoch.byOwner[owner], "This owner's part of it.",
                                colours().of(owner)));
    rows.push_back(bytesRow("Reserved at the end", epoch.reserved, "Segments taken from the device."));
    rows.push_back(
        bytesRow("Peak of the epoch", epoch.peakAllocated, "The most that was allocated within it."));

    const auto addScore = [&](const QString& name, std::optional<double> value, const QString& help) {
        if (value)
            rows.push_back({{name, roughly(*value)}, help});
    };
    addScore("Training loss", epoch.loss, "The mean of the loss that the training lowers.");
    addScore("Validation loss", epoch.validationLoss, "The same, on the validation maps.");
    addScore("Opt", epoch.opt,
             "The percentage of validation paths that are shortest, or on a picture cheapest.");
    addScore("Exp", epoch.exp, "The percentage of plain A*'s steps that is saved.");
    addScore("Hmean", epoch.hmean, "The harmonic mean of the two.");
    if (epoch.costRatio)
        addScore("Dearer, %", 100 * (*epoch.costRatio - 1),
                 "How much more the paths truly cost than the best.");
    addScore("Chamfer", epoch.chamfer, "How far the paths are from the demonstrations, in squared cells.");
}

} // namespace

Rows summaryRows(const Session& session)
{
    const Run& whole = *session.focusedEntry()->run;
    const Run& run = *session.focusedRun();
    Rows rows;
    if (!run.memory().samples().empty()) {
        addAllocatorRows(rows, run, session.focusedPosition());
        addDeviceRows(rows, run, session.focusedPosition());
    }
    if (hasForecast(run))
        addForecastRows(rows, forecastOf(run, session.runs()));
    if (!whole.epochs().empty()) {
        const EpochEnd* const chosen =
            session.focusedEntry()->detail ? findEpoch(whole, run.origin()->epoch) : nullptr;
        addEpochRows(rows, chosen ? *chosen : whole.epochs().back(), whole.start()->memory);
    }
    return rows;
}

Rows statisticRows(const MemoryStats& stats, Stat PooledStat::*pool)
{
    Rows rows;
    const auto add = [&](const QString& name, const PooledStat& family, std::string (*format)(std::int64_t),
                         const QString& help) {
        const Stat& stat = family.*pool;
        rows.push_back({{name, textOf(format(stat.current)), textOf(format(stat.peak)),
                         textOf(format(stat.allocated)), textOf(format(stat.freed))},
                        help});
    };
    add("Allocated", stats.allocatedBytes, formatBytes,
        "allocated_bytes and active_bytes: blocks in use, at their rounded size.");
    add("Requested", stats.requestedBytes, formatBytes, "requested_bytes: the same blocks, before rounding.");
    add("Reserved", stats.reservedBytes, formatBytes, "reserved_bytes: segments held from the device.");
    add("Split, free", stats.inactiveSplitBytes, formatBytes,
        "inactive_split_bytes: free blocks in partly used segments, which emptying the cache cannot "
        "release.");
    add("Blocks", stats.allocation, groupDigits, "allocation and active: the number of blocks in use.");
    add("Segments", stats.segment, groupDigits, "segment: the number of segments.");
    add("Split blocks", stats.inactiveSplit, groupDigits,
        "inactive_split: the number of free blocks in partly used segments.");
    rows.push_back({{"Retries", textOf(groupDigits(stats.allocRetries))},
                    "num_alloc_retries: segments asked for again after emptying the cache."});
    rows.push_back({{"OOMs", textOf(groupDigits(stats.ooms))}, "num_ooms: requests that failed for good."});
    return rows;
}

} // namespace astarscope::ui
