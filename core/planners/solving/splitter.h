#pragma once

#include "core/memory/out_of_memory.h"

#include <algorithm>
#include <functional>
#include <span>

namespace astarscope {

/// Works through batches in chunks, halving the chunk whenever one runs out of memory, and keeping the size
/// that worked for later batches. Only OutOfMemory splits, and at one item it is passed on.
/// The work must leave nothing behind when it throws.
class Splitter {
public:
    /// Hears of each split: the chunk that failed, and the next size.
    using Listener = std::function<void(const OutOfMemory& error, std::size_t failed, std::size_t next)>;

    explicit Splitter(std::size_t chunk, Listener listener = {})
        : m_chunk(chunk), m_listener(std::move(listener))
    {
    }

    std::size_t chunk() const { return m_chunk; }

    /// Calls `work(chunk)` until it has been through all the items.
    template <class Item, class Work>
    void forEachChunk(std::span<const Item> items, Work work)
    {
        while (!items.empty()) {
            const std::size_t count = std::min(m_chunk, items.size());
            try {
                work(items.first(count));
                items = items.subspan(count);
            } catch (const OutOfMemory& error) {
                if (count == 1)
                    throw;
                m_chunk = (count + 1) / 2;
                if (m_listener)
                    m_listener(error, count, m_chunk);
            }
        }
    }

private:
    std::size_t m_chunk;
    Listener m_listener;
};

} // namespace astarscope
