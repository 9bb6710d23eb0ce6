#pragma once

#include "core/memory/allocator.h"

#include <cstddef>
#include <memory>

namespace astarscope {

class Workspace;

/// A move-only handle to uninitialised scratch memory, which it gives back when it dies.
template <class T>
class Scratch {
public:
    Scratch() = default;
    Scratch(Scratch&&) noexcept = default;
    Scratch& operator=(Scratch&&) noexcept = default;
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() = default;

    T* data() const { return static_cast<T*>(m_piece.get()); }

private:
    friend class Workspace;
    explicit Scratch(std::shared_ptr<void> piece) : m_piece(std::move(piece)) {}

    std::shared_ptr<void> m_piece; ///< Shares ownership of the chunk that it points into.
};

/// An arena for scratch that lives within one call. Small pieces are carved from a shared chunk, and a chunk
/// goes back to the allocator with its last piece, so a workspace with no handles out holds nothing.
class Workspace {
public:
    explicit Workspace(Allocator& allocator) : m_allocator(allocator) {}

    /// Aligned to 256 bytes. Throws OutOfMemory, and then changes nothing.
    template <class T>
    Scratch<T> take(std::size_t count)
    {
        return Scratch<T>(carve(count * sizeof(T)));
    }

    /// For a forecast: a convolution then only takes its scratch, and touches no memory.
    bool isRehearsal() const { return m_isRehearsal; }
    Workspace& asRehearsal()
    {
        m_isRehearsal = true;
        return *this;
    }

private:
    struct Chunk;
    std::shared_ptr<void> carve(std::size_t bytes);

    Allocator& m_allocator;
    std::weak_ptr<Chunk> m_roomiest;
    bool m_isRehearsal = false;
};

} // namespace astarscope
