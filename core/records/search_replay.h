#pragma once

#include "core/records/records.h"

#include <limits>

namespace astarscope {

/// A search's past: what every cell was at any step.
class SearchReplay {
public:
    static constexpr std::int32_t never = std::numeric_limits<std::int32_t>::max();

    /// Both throw InputError for records that no search could have produced.
    explicit SearchReplay(SearchStart start);
    void append(const SearchSteps& steps);

    void end(SearchStatus status) { m_status = status; }
    void setGradient(std::vector<float> byCost);

    const SearchStart& start() const { return m_start; }
    const Trace& trace() const { return m_trace; }
    std::int32_t steps() const { return m_trace.steps(); }
    SearchStatus status() const { return m_status; }
    /// Empty until a backward pass has ended.
    std::span<const float> gradient() const { return m_gradient; }

    // For each cell, the step that first opened it and the one that selected it, counted from 1, or `never`.
    // After step t the history is the cells selected by then, and the frontier the others opened by then.
    std::span<const std::int32_t> openedAt() const { return m_openedAt; }
    std::span<const std::int32_t> selectedAt() const { return m_selectedAt; }

    /// The neighbour whose offer a cell had last accepted by then. The start and unseen cells have none.
    std::optional<Point> parentAt(Point cell, std::int32_t step) const;

    /// From the start to a cell that was opened by then, along its parents.
    std::vector<Point> pathTo(Point cell, std::int32_t step) const;

    /// To the cell that `step` selected; later steps count as the last. That is the answer if the goal was
    /// found.
    std::vector<Point> pathAt(std::int32_t step) const;

private:
    SearchStart m_start;
    Trace m_trace;
    SearchStatus m_status = SearchStatus::Running;
    std::vector<std::int32_t> m_openedAt;
    std::vector<std::int32_t> m_selectedAt;
    std::vector<float> m_gradient;
};

} // namespace astarscope
