#include "core/search/backward_pass.h"

#include "core/memory/workspace.h"
#include "core/search/footprint.h"
#include "core/search/search_record.h"
#include "core/search/shared/dense_frame.h"
#include "core/search/shared/map_replay.h"

#include <algorithm>
#include <stdexcept>

namespace astarscope {
namespace {

/// Owns what a Ledgers points to.
class LedgerBuffers {
public:
    explicit LedgerBuffers(const SearchRecord& record)
    {
        std::int32_t capacity = 1;
        for (const MapState& map : record.maps)
            capacity = std::max(capacity, map.mostOpenCells);
        const int bucketBits = bucketBitsFor(capacity);

        const std::size_t maps = record.maps.size();
        m_slots = {record.allocator, record.cells(), Owner::SearchState};
        m_states = {record.allocator, maps, Owner::SearchState};
        m_accounts = {record.allocator, maps * capacity, Owner::SearchState};
        m_levels = {record.allocator, maps * capacity, Owner::SearchState};
        m_buckets = {record.allocator, maps << bucketBits, Owner::SearchState};

        static_assert(noSlot == -1, "filled byte by byte");
        record.device.fill(m_slots.data(), 0xff, m_slots.bytes());
        record.device.fill(m_buckets.data(), 0xff, m_buckets.bytes());
        m_view = {.scale = LevelScale(record.batch.rules.temperature),
                  .capacity = capacity,
                  .bucketBits = bucketBits,
                  .states = m_states.data(),
                  .accounts = m_accounts.data(),
                  .levels = m_levels.data(),
                  .buckets = m_buckets.data(),
                  .slots = m_slots.data()};
    }

    const Ledgers& view() const { return m_view; }

private:
    Buffer<std::int32_t> m_slots;
    Buffer<LedgerState> m_states;
    Buffer<Account> m_accounts;
    Buffer<Level> m_levels;
    Buffer<std::int32_t> m_buckets;
    Ledgers m_view;
};

} // namespace

struct BackwardPass::State {
    SearchRecord* record = nullptr;
    std::unique_ptr<SearchRecord> owned; ///< The record, if it is this pass's to release.
    Gradients gradients;
    std::int32_t step = 0;
    std::int32_t totalSteps = 0;

    std::optional<LedgerBuffers> ledgers; ///< Sparse only.
    Buffer<double> sums;                  ///< Dense only.

    void accumulate(const Buffer<float>& frame, std::int32_t frameStep) const
    {
        Workspace workspace(record->allocator);
        record->kernels->accumulateDense(record->batch, gradients, frame.data(), frameStep, sums.data(),
                                         workspace);
    }

    void startDense()
    {
        sums = {record->allocator, record->cells(), Owner::SearchState};
        record->device.fill(sums.data(), 0, sums.bytes());
        if (record->finalFrame.data())
            accumulate(record->finalFrame, idleFrame);
    }

    /// Goes from the last frame to the first, as automatic differentiation would, freeing each in turn.
    void advanceDense(std::int32_t untilStep)
    {
        for (; step < untilStep; ++step) {
            record->allocator.markStep(Phase::Backward, step + 1);
            const std::int32_t frameStep = totalSteps - 1 - step;
            accumulate(record->frames[frameStep], frameStep);
            if (owned)
                record->frames.pop_back();
        }
        if (step == totalSteps)
            record->kernels->settleDense(record->batch, gradients, sums.data());
    }

    void advanceSparse(std::int32_t untilStep)
    {
        record->kernels->replaySparse(record->batch, ledgers->view(), gradients, step, untilStep);
        step = untilStep;
        record->allocator.markStep(Phase::Backward, step);
    }

    void release()
    {
        if (owned)
            record->allocator.markStep(Phase::Cleanup, 0);
        ledgers.reset();
        sums = {};
        owned.reset();
    }
};

BackwardPass::BackwardPass(SavedSearch& saved, const float* upstream, float* gradient, AfterBackward after)
    : m_state(std::make_unique<State>())
{
    if (saved.isEmpty())
        throw std::logic_error(
            "this search was released by an earlier backward pass; use Retain for all but the last");
    SearchRecord& record = *saved.m_record;
    record.allocator.markStep(Phase::Backward, 0);
    m_state->record = &record;
    m_state->gradients = {upstream, gradient, record.horizon()};
    m_state->totalSteps = record.longestSteps();

    if (record.options.engine == Engine::Dense) {
        m_state->startDense();
    } else {
        m_state->ledgers.emplace(record);
        record.device.fill(gradient, 0, record.cells() * sizeof(float));
    }
    if (after == AfterBackward::Release) {
        m_state->owned = std::move(saved.m_record);
        record.finalFrame = {};
    }
}

BackwardPass::BackwardPass(BackwardPass&&) noexcept = default;
BackwardPass& BackwardPass::operator=(BackwardPass&&) noexcept = default;
BackwardPass::~BackwardPass() = default;

bool BackwardPass::advance(std::int32_t steps)
{
    State& state = *m_state;
    const std::int32_t untilStep = state.step + std::clamp(steps, 0, state.totalSteps - state.step);
    if (untilStep > state.step) {
        if (state.ledgers)
            state.advanceSparse(untilStep);
        else
            state.advanceDense(untilStep);
        if (state.step == state.totalSteps)
            state.release();
    }
    return state.step == state.totalSteps;
}

void BackwardPass::finish()
{
    advance(m_state->totalSteps);
}

std::int32_t BackwardPass::steps() const
{
    return m_state->step;
}

double l1Loss(Device& device, Allocator& allocator, const std::uint8_t* histories,
              const std::uint8_t* targets, std::size_t cells, float* upstream, double scale)
{
    Workspace workspace(allocator);
    const auto mismatches = workspace.take<unsigned long long>(1);
    device.fill(mismatches.data(), 0, sizeof *mismatches.data());
    const double perCell = 1 / static_cast<double>(cells);
    makeSearchKernels(device)->compare(histories, targets, cells, static_cast<float>(scale * perCell),
                                       upstream, mismatches.data());
    return static_cast<double>(toHost(device, mismatches.data(), 1).front()) * perCell;
}

} // namespace astarscope
