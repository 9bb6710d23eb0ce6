#pragma once

#include "core/search/shared/open_heap.h"

namespace astarscope::cpu {

class BinaryHeap : public OpenHeap<2> {
public:
    using OpenHeap::OpenHeap;

    OpenEntry pop()
    {
        // Sinking the hole to the bottom first takes no unpredictable branch, and the last entry, which
        // then fills it, seldom has far to rise.
        const OpenEntry lowest = m_entries[0];
        const OpenEntry last = m_entries[--m_size];
        m_entries[m_size] = {}; // Loses against any only child.
        std::size_t hole = 0;
        for (std::size_t child = 1; child < m_size; child = 2 * hole + 1) {
            child += m_entries[child + 1] < m_entries[child] ? 1 : 0;
            put(hole, m_entries[child]);
            hole = child;
        }
        siftUp(hole, last);
        return lowest;
    }
};

} // namespace astarscope::cpu
