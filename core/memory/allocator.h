#pragma once

#include "core/base/enum_names.h"

#include <cstddef>
#include <cstdint>

namespace astarscope {

/// What a buffer is for.
enum class Owner : std::uint8_t {
    Maps,
    SearchState,
    SavedSteps,
    Activations,
    Parameters,
    Optimiser,
    Workspace
};

constexpr Names<7> enumNames(Owner)
{
    return {"maps", "search_state", "saved_steps", "activations", "parameters", "optimiser", "workspace"};
}

/// Forward and Backward are the search's. In training, the encoder's passes come before and after them.
enum class Phase : std::uint8_t { Setup, Forward, Backward, Cleanup, EncoderForward, EncoderBackward };
constexpr Names<6> enumNames(Phase)
{
    return {"setup", "forward", "backward", "cleanup", "encoder_forward", "encoder_backward"};
}

struct Allocation {
    void* data = nullptr;
    void* handle = nullptr; ///< The allocator's own note of it.
};

/// Serves memory on one device, for work on that device's queue: a buffer may be freed and handed out
/// again while queued work still uses it, because later work waits its turn.
class Allocator {
public:
    Allocator() = default;
    Allocator(const Allocator&) = delete;
    Allocator& operator=(const Allocator&) = delete;
    virtual ~Allocator() = default;

    /// Aligned to at least 256 bytes; null for zero bytes. Throws OutOfMemory.
    virtual Allocation allocate(std::size_t bytes, Owner owner) = 0;
    virtual void deallocate(Allocation allocation) noexcept = 0;

    /// Says which step the next changes belong to. Steps count from 1 within a phase; 0 prepares it.
    virtual void markStep(Phase /*phase*/, std::int32_t /*step*/) noexcept {}
};

} // namespace astarscope
