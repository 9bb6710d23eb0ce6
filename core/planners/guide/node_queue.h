#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

namespace astarscope {

/// Nodes in the order of a key that is not negative, and then of their numbers.
///
/// Most are offered several times. So those whose turn is a little way off wait unsorted, in a bucket for
/// each whole number, and only those that are still wanted by then enter the heap.
class NodeQueue {
public:
    struct Entry {
        float key;
        std::int32_t node;
    };

    void push(Entry entry)
    {
        if (entry.key >= static_cast<float>(m_next) && entry.key < static_cast<float>(m_next + bucketCount)) {
            m_buckets[static_cast<std::size_t>(entry.key) % bucketCount].push_back(entry);
            ++m_waiting;
        } else {
            m_heap.push(packed(entry));
        }
    }

    /// The first for which `isWanted(node)`. A node that is not wanted must never be so again.
    template <class IsWanted>
    std::optional<Entry> pop(IsWanted isWanted)
    {
        while (m_waiting > 0 || !m_heap.empty()) {
            if (m_waiting > 0 &&
                (m_heap.empty() || unpacked(m_heap.top()).key >= static_cast<float>(m_next))) {
                emptyNextBucket(isWanted);
                continue;
            }
            const Entry first = unpacked(m_heap.top());
            m_heap.pop();
            if (m_waiting == 0)
                m_next = static_cast<std::size_t>(std::min(first.key, lastBucket)) + 1;
            if (isWanted(first.node))
                return first;
        }
        return std::nullopt;
    }

private:
    static constexpr std::size_t bucketCount = 64;
    static constexpr float lastBucket = 1 << 23; ///< Floats still hold every whole number near it.

    /// A float that is not negative orders as its bits do, so one integer holds both the key and the node.
    static std::uint64_t packed(Entry entry)
    {
        return std::uint64_t{std::bit_cast<std::uint32_t>(entry.key)} << 32 |
               static_cast<std::uint32_t>(entry.node);
    }

    static Entry unpacked(std::uint64_t bits)
    {
        return {std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32)),
                static_cast<std::int32_t>(bits)};
    }

    template <class IsWanted>
    void emptyNextBucket(IsWanted isWanted)
    {
        std::vector<Entry>& bucket = m_buckets[m_next++ % bucketCount];
        for (const Entry entry : bucket) {
            if (isWanted(entry.node))
                m_heap.push(packed(entry));
        }
        m_waiting -= bucket.size();
        bucket.clear();
    }

    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> m_heap;
    std::array<std::vector<Entry>, bucketCount> m_buckets;
    std::size_t m_next = 0; ///< The lowest key that may be in a bucket.
    std::size_t m_waiting = 0;
};

} // namespace astarscope
