#include "core/jobs/forecast.h"

#include "core/base/text.h"
#include "core/jobs/job_maps.h"
#include "core/jobs/largest_fit.h"
#include "core/memory/caching_allocator.h"
#include "core/search/footprint.h"

#include <algorithm>
#include <limits>

namespace astarscope {
namespace {

constexpr std::int64_t publishedBytesPerCell = 16;

/// Grants every request, with an address that nobody will use.
class PhantomMemory final : public MemorySource {
public:
    void* acquire(std::size_t /*bytes*/) override { return this; }
    void release(void* /*memory*/, std::size_t /*bytes*/) noexcept override {}
};

/// How reserved memory grows: the first steps fit into the segments of the set-up, and from then on each
/// new segment takes the same number of steps.
class Growth {
public:
    Growth(const JobShape& shape, std::int64_t maps)
    {
        PhantomMemory memory;
        CachingAllocator allocator(memory, std::numeric_limits<std::int64_t>::max());
        const auto reserved = [&] { return allocator.stats().reservedBytes.all.current; };

        SearchOptions options = shape.options;
        options.saveForBackward = shape.loss != Loss::None;
        const Footprint search = footprintOf(shape.size, maps, options);
        JobMaps jobMaps;
        jobMaps.allocate(allocator, shape, maps);
        for (const std::int64_t bytes : search.fixed)
            allocator.allocate(bytes, Owner::SearchState);
        fixedBytes = allocator.stats().allocatedBytes.all.current;
        bytesPerStep = search.perStep;
        m_reservedAtStart = reserved();
        if (options.engine == Engine::Sparse && (shape.hasCost || shape.hasHeuristic) && maps == 1) {
            // Closed cells are connected, and a line of them borders about twice its length in open ones.
            const auto openCells = static_cast<std::int32_t>(std::int64_t{shape.size.cells()} * 3 / 4);
            for (const std::int64_t bytes : laterBuffersOf(shape.size, openCells, options))
                allocator.allocate(bytes, Owner::SearchState);
            reservedForOpenList = reserved() - m_reservedAtStart;
        }
        if (bytesPerStep == 0)
            return;

        const auto stepsUntilNextSegment = [&] {
            std::int64_t steps = 0;
            for (const std::int64_t before = reserved(); reserved() == before; ++steps)
                allocator.allocate(bytesPerStep, Owner::SavedSteps);
            return steps;
        };
        m_stepsAtStart = stepsUntilNextSegment() - 1;
        m_segmentBytes = reserved() - m_reservedAtStart;
        m_stepsPerSegment = stepsUntilNextSegment();
    }

    std::int64_t fixedBytes = 0;
    std::int64_t bytesPerStep = 0;
    std::int64_t reservedForOpenList = 0; ///< At worst.

    std::int64_t reservedAfter(std::int64_t steps) const
    {
        const std::int64_t later = std::max<std::int64_t>(steps - m_stepsAtStart, 0);
        return m_reservedAtStart + (later + m_stepsPerSegment - 1) / m_stepsPerSegment * m_segmentBytes;
    }

    /// The first step that does not fit: 0 for the set-up.
    std::int64_t firstStepPast(std::int64_t budget) const
    {
        if (m_reservedAtStart > budget)
            return 0;
        if (bytesPerStep == 0)
            return std::numeric_limits<std::int64_t>::max();
        return m_stepsAtStart + (budget - m_reservedAtStart) / m_segmentBytes * m_stepsPerSegment + 1;
    }

private:
    std::int64_t m_reservedAtStart = 0;
    std::int64_t m_stepsAtStart = 0;
    std::int64_t m_stepsPerSegment = 1;
    std::int64_t m_segmentBytes = 0;
};

} // namespace

JobShape shapeOf(const SearchStart& search)
{
    const bool isGuided = search.guideWeight.has_value();
    return {search.map.size,
            search.options,
            search.loss,
            !search.cost.empty() || !search.map.costs.empty() || (search.encoderBytes > 0 && !isGuided),
            search.encoderBytes,
            !search.heuristic.empty() || isGuided};
}

Forecast forecast(const JobShape& shape, std::int64_t budget, std::optional<std::int32_t> steps)
{
    const Growth growth(shape, 1);
    Forecast result{.steps =
                        steps.value_or(std::min(shape.options.stepLimit(shape.size), shape.size.cells())),
                    .fixedBytes = growth.fixedBytes,
                    .reservedAtStart = growth.reservedAfter(0),
                    .bytesPerStep = growth.bytesPerStep,
                    .publishedBytesPerStep = publishedBytesPerCell * shape.size.cells()};
    result.encoderBytes = shape.encoderBytes;
    result.reservedBytes = std::max(growth.reservedAfter(result.steps), shape.encoderBytes);
    result.mostReservedBytes =
        std::max(growth.reservedAfter(result.steps) + growth.reservedForOpenList, shape.encoderBytes);
    if (const std::int64_t step = shape.encoderBytes > budget ? 0 : growth.firstStepPast(budget);
        step <= result.steps)
        result.oomStep = static_cast<std::int32_t>(step);
    result.largestBatch = largestFit([&](std::int64_t maps) {
        return shape.encoderBytes <= budget / maps &&
               Growth(shape, maps).firstStepPast(budget) > result.steps;
    });
    return result;
}

std::string summarise(const Forecast& forecast, const JobShape& shape, std::int64_t budget)
{
    const bool isDense = shape.options.engine == Engine::Dense;
    const std::string engine = isDense ? "Dense" : "Sparse";
    if (forecast.encoderBytes > budget)
        return concat("The encoder does not fit: it needs ", formatBytes(forecast.encoderBytes),
                      ", and the budget is ", formatBytes(budget), ".");
    if (forecast.oomStep == 0) {
        return concat(engine, " does not fit: its set-up allocates ", formatBytes(forecast.fixedBytes),
                      " in ", formatBytes(forecast.reservedAtStart), " of segments, and the budget is ",
                      formatBytes(budget), ".");
    }
    const std::string keeps = forecast.bytesPerStep > 0
                                  ? concat(engine, " keeps ", formatBytes(forecast.bytesPerStep), " a step")
                                  : concat(engine, isDense ? " with no backward pass" : "", " stays near ",
                                           formatBytes(forecast.fixedBytes));
    if (forecast.oomStep)
        return concat(keeps, "; ", formatBytes(budget), " runs out near step ",
                      groupDigits(*forecast.oomStep), ".");
    if (forecast.encoderBytes > 0)
        return concat(keeps, ", after ", formatBytes(forecast.encoderBytes), " for the encoder.");
    return concat(keeps, "; ", formatBytes(budget), " fits ", groupDigits(forecast.largestBatch),
                  " such searches",
                  forecast.bytesPerStep > 0 ? concat(" of ", counted(forecast.steps, "step")) : "",
                  ", with no encoder.");
}

} // namespace astarscope
