#include "core/jobs/oom_advice.h"

#include "core/base/text.h"
#include "core/jobs/remedies.h"
#include "core/memory/size_rules.h"

#include <algorithm>

namespace astarscope {
namespace {

/// Exact, since a need that was rounded down would fail again. Segments are whole mebibytes.
std::string formatNeed(std::int64_t bytes)
{
    return concat(roundUp(bytes, mebibyte) / mebibyte, " MiB");
}

/// A driver's own refusal knows nothing of the allocator.
OomReport reportOfDriver(const CachingAllocator& allocator)
{
    const MemoryStats stats = allocator.stats();
    return {.stamp = allocator.stamp(),
            .cause = OomCause::Device,
            .allocated = stats.allocatedBytes.all.current,
            .reserved = stats.reservedBytes.all.current,
            .budget = allocator.budget(),
            .byOwner = stats.byOwner};
}

/// `need` says what the sparse engine takes for a search. For a training it is empty.
std::string inWords(const std::vector<Remedy>& remedies, const OomReport& report, MemoryKind memory,
                    const std::string& need = {}, bool sparseFits = true)
{
    const std::string makeRoom =
        report.cause == OomCause::Device ? concat("free some ", nameOf(memory)) : "raise the budget";
    const auto word = [&](const Remedy& remedy) -> std::string {
        switch (remedy.kind) {
        case RemedyKind::UseSparse:
            return concat("use the sparse engine (", optionName("engine", "sparse"), ")",
                          sparseFits ? "" : " and " + makeRoom, ": it gives the same result",
                          need.empty() ? " and saves no steps" : " in " + need);
        case RemedyKind::StopEarlier:
            return concat("stop by step ", remedy.changes.at("max-steps"), " (", optionName("max-steps"),
                          ")");
        case RemedyKind::DropGraphs:
            return concat("drop ", optionName("retain-graph"),
                          ", which keeps every batch's activations and saved steps");
        case RemedyKind::UseNarrowEncoder:
            return concat("use ", optionName("encoder", "unet"), ", whose layers are far narrower");
        case RemedyKind::MoreMemory:
            break;
        }
        return makeRoom + (remedies.size() > 1 ? ""
                           : need.empty()      ? ", or use smaller maps"
                                               : ": this search needs " + need);
    };
    std::vector<std::string> others;
    std::transform(remedies.begin() + 1, remedies.end(), std::back_inserter(others), word);
    return concat("To fit, ", word(remedies.front()), ".",
                  others.empty() ? "" : " Or " + joined(others, ", or ") + ".");
}

} // namespace

OomEvent oomEventOf(const OutOfMemory& error, const CachingAllocator& allocator, MemoryKind memory)
{
    if (error.report().requested == 0)
        return {.report = reportOfDriver(allocator), .message = error.what()};
    return {.report = error.report(), .message = describe(error.report(), nameOf(memory))};
}

OomEvent oomEventWithAdvice(const OutOfMemory& error, const SearchStart& search,
                            const CachingAllocator& allocator, MemoryKind memory)
{
    OomEvent event = oomEventOf(error, allocator, memory);
    event.mapName = search.mapName;
    const OomReport& report = event.report;
    if (report.owner == Owner::SavedSteps && report.stamp.phase == Phase::Forward)
        event.fittingSteps = std::max(report.stamp.step - 1, 0);

    JobShape shape = shapeOf(search);
    shape.options.engine = Engine::Sparse;
    const Forecast sparse = forecast(shape, report.budget);
    // A sparse search that got past its set-up has shown that its open list is unusually long.
    const std::int64_t usualNeed = std::max(
        sparse.reservedBytes, search.options.engine == Engine::Sparse ? report.reserved + report.segment : 0);
    event.sparseBudget = std::max(usualNeed, sparse.mostReservedBytes);
    const std::string need =
        concat(formatNeed(usualNeed), event.sparseBudget > usualNeed
                                          ? concat(", or up to ", formatNeed(event.sparseBudget),
                                                   " if these costs keep most cells open")
                                          : "");
    event.remedy = inWords(remediesForSearch(shapeOf(search), sparse, event), report, memory, need,
                           usualNeed <= (report.cause == OomCause::Device ? report.reserved : report.budget));
    return event;
}

std::string adviceOnTraining(const SettingValues& settings, const OomReport& report, MemoryKind memory)
{
    return concat("Even one map ",
                  report.segment == 0 ? "does not fit"
                                      : "needs over " + formatBytes(report.reserved + report.segment),
                  ". ", inWords(remediesForTraining(settings, report), report, memory));
}

} // namespace astarscope
