#pragma once

#include "core/search/search.h"

namespace astarscope {

enum class AfterBackward { Release, Retain };

/// Turns a loss's derivative by the histories into its derivative by the costs. It takes as many steps as
/// the longest search did, and can pause after any of them.
class BackwardPass {
public:
    /// `upstream` and `gradient` are the caller's device arrays, of one value per map and cell.
    /// Release empties `saved`, unless this throws. With Retain, `saved` must outlive the pass.
    BackwardPass(SavedSearch& saved, const float* upstream, float* gradient,
                 AfterBackward after = AfterBackward::Release);
    BackwardPass(BackwardPass&&) noexcept;
    BackwardPass& operator=(BackwardPass&&) noexcept;
    ~BackwardPass();

    /// Takes up to `steps` more steps, and says whether the gradient is complete, or at least queued.
    bool advance(std::int32_t steps);
    void finish();

    std::int32_t steps() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// The mean absolute difference between two device arrays of 0 and 1. Writes its derivative, times `scale`,
/// to `upstream`.
double l1Loss(Device& device, Allocator& allocator, const std::uint8_t* histories,
              const std::uint8_t* targets, std::size_t cells, float* upstream, double scale = 1);

} // namespace astarscope
