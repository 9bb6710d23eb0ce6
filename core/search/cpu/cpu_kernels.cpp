#include "core/base/vectorised.h"
#include "core/device/cpu_device.h"
#include "core/search/cpu/dense.h"
#include "core/search/cpu/sparse.h"
#include "core/search/kernels.h"
#include "core/search/shared/dense_frame.h"
#include "core/search/shared/map_search.h"

#include <algorithm>

namespace astarscope {
namespace {

ASTARSCOPE_VECTORISED void markWalls(GridSize size, const std::uint8_t* passable, double* g)
{
    // A row's right border and the next row's left border lie side by side.
    g = std::fill_n(g, size.width + 3, wallMark);
    for (std::int32_t y = 0; y < size.height; ++y, passable += size.width) {
#pragma omp simd
        for (std::int32_t x = 0; x < size.width; ++x)
            g[x] = passable[x] != 0 ? unseenMark : wallMark;
        g = std::fill_n(g + size.width, 2, wallMark);
    }
    std::fill_n(g, size.width + 1, wallMark);
}

ASTARSCOPE_VECTORISED std::int32_t firstBadCost(const float* cost, std::int32_t cells)
{
    std::int32_t first = noCell;
#pragma omp simd reduction(min : first)
    for (std::int32_t cell = 0; cell < cells; ++cell)
        first = std::min(first, isValidCost(cost[cell]) ? noCell : cell);
    return first;
}

ASTARSCOPE_VECTORISED std::int32_t firstBadHeuristic(const float* heuristic, std::int32_t cells)
{
    std::int32_t first = noCell;
#pragma omp simd reduction(min : first)
    for (std::int32_t cell = 0; cell < cells; ++cell)
        first = std::min(first, isValidHeuristic(heuristic[cell]) ? noCell : cell);
    return first;
}

ASTARSCOPE_VECTORISED std::size_t compareCells(const std::uint8_t* histories, const std::uint8_t* targets,
                                               std::size_t cells, float scale, float* upstream)
{
    std::size_t mismatches = 0;
#pragma omp simd reduction(+ : mismatches)
    for (std::size_t cell = 0; cell < cells; ++cell) {
        const int difference = histories[cell] - targets[cell];
        upstream[cell] = static_cast<float>(difference) * scale;
        mismatches += difference != 0 ? 1 : 0;
    }
    return mismatches;
}

class CpuSearchKernels final : public SearchKernels {
public:
    explicit CpuSearchKernels(ThreadPool& threads) : m_threads(threads) {}

    void prepare(const Batch& batch, const Frontier& frontier, const std::uint8_t* passable) override
    {
        const GridSize size = batch.rules.size;
        m_threads.forEach(batch.count, [&](int map) {
            markWalls(size, batch.cellsOf(passable, map),
                      frontier.g + static_cast<std::size_t>(map) * borderedCells(size));
            if (frontier.keys)
                std::fill_n(batch.cellsOf(frontier.keys, map), size.cells(), noKey);
            if (batch.cost)
                batch.states[map].badCost = firstBadCost(batch.cellsOf(batch.cost, map), size.cells());
            if (batch.heuristic)
                batch.states[map].badHeuristic =
                    firstBadHeuristic(batch.cellsOf(batch.heuristic, map), size.cells());
            openStart(batch, frontier, passable, map);
        });
    }

    void advanceSparse(const Batch& batch, const Frontier& frontier, std::int32_t untilStep) override
    {
        m_threads.forEach(batch.count, [&](int map) { cpu::advanceSparse(batch, frontier, map, untilStep); });
    }

    void replaySparse(const Batch& batch, const Ledgers& ledgers, const Gradients& gradients,
                      std::int32_t fromStep, std::int32_t untilStep) override
    {
        m_threads.forEach(batch.count, [&](int map) {
            cpu::replaySparse(batch, ledgers, gradients, map, fromStep, untilStep);
        });
    }

    void stepDense(const Batch& batch, const Frontier& frontier, float* frame,
                   Workspace& /*workspace*/) override
    {
        m_threads.forEach(batch.count, [&](int map) {
            MapSearch search(batch, frontier, map);
            if (search.isRunning()) {
                search.expandDense(selectAndWeigh(batch, frontier, frame, map),
                                   batch.cellsOf(frontier.keys, map));
                search.store();
            }
        });
    }

    void weighDense(const Batch& batch, const Frontier& frontier, float* frame,
                    Workspace& /*workspace*/) override
    {
        m_threads.forEach(batch.count, [&](int map) {
            if (batch.states[map].status == SearchStatus::Found)
                selectAndWeigh(batch, frontier, frame, map);
        });
    }

    void accumulateDense(const Batch& batch, const Gradients& gradients, const float* frame,
                         std::int32_t step, double* sums, Workspace& /*workspace*/) override
    {
        const GridSize size = batch.rules.size;
        m_threads.forEach(batch.count, [&](int map) {
            const MapState& state = batch.states[map];
            if (const std::int32_t repeats = repeatsOfFrame(state, step, gradients.horizon); repeats > 0) {
                cpu::accumulateFrame(std::span(batch.cellsOf(frame, map), size.cells()),
                                     batch.cellsOf(gradients.upstream, map),
                                     mutedCell(state, size, gradients.horizon), repeats,
                                     batch.cellsOf(sums, map));
            }
        });
    }

    void settleDense(const Batch& batch, const Gradients& gradients, const double* sums) override
    {
        std::transform(sums, batch.cellsOf(sums, batch.count), gradients.byCost,
                       [rules = batch.rules](double sum) { return rules.gradientOf(sum); });
    }

    void markHistories(const Batch& batch, std::uint8_t* histories) override
    {
        m_threads.forEach(batch.count, [&](int map) {
            std::uint8_t* const history = batch.cellsOf(histories, map);
            for (const std::int32_t cell :
                 std::span(batch.stepsOf(batch.order, map), batch.states[map].steps))
                history[cell] = 1;
        });
    }

    void markPaths(const Batch& batch, std::int32_t /*steps*/, std::uint8_t* paths) override
    {
        m_threads.forEach(batch.count, [&, width = batch.rules.size.width](int map) {
            const MapState& state = batch.states[map];
            if (state.status != SearchStatus::Found)
                return;
            const std::int32_t* const order = batch.stepsOf(batch.order, map);
            const std::uint8_t* const relaxed = batch.stepsOf(batch.relaxed, map);
            std::uint8_t* const path = batch.cellsOf(paths, map);
            std::int32_t cell = order[state.steps - 1];
            path[cell] = 1;
            for (std::int32_t step = state.steps - 2; step >= 0; --step) {
                if (adopts(order[step], relaxed[step], cell, width)) {
                    cell = order[step];
                    path[cell] = 1;
                }
            }
        });
    }

    void compare(const std::uint8_t* histories, const std::uint8_t* targets, std::size_t cells, float scale,
                 float* upstream, unsigned long long* mismatches) override
    {
        *mismatches += compareCells(histories, targets, cells, scale, upstream);
    }

private:
    static std::int32_t selectAndWeigh(const Batch& batch, const Frontier& frontier, float* frame, int map)
    {
        const std::span<const Key> keys(batch.cellsOf(frontier.keys, map), batch.rules.size.cells());
        const std::int32_t cell = cpu::lowestCell(keys);
        if (frame)
            cpu::writeWeights(keys, keys[cell], batch.rules.temperature, batch.cellsOf(frame, map));
        return cell;
    }

    ThreadPool& m_threads;
};

} // namespace

std::unique_ptr<SearchKernels> makeCpuSearchKernels(Device& device)
{
    return std::make_unique<CpuSearchKernels>(dynamic_cast<CpuDevice&>(device).threads());
}

} // namespace astarscope
