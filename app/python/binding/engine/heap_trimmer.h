#pragma once

#include <malloc.h>

#include <cstddef>

namespace astarscope::python {

/// Returns the heap's free pages to the system.
inline void trimHeap()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/// Does so before and after a pass over a large batch in host memory.
///
/// glibc keeps freed tensors of up to 32 MiB, but often cannot fit an aligned one of the same size into their
/// holes, so a training loop swells by several batches. Smaller batches are left alone: their holes matter
/// little, and their encoder's activations would have to be paged in again at every step.
class HeapTrimmer {
public:
    explicit HeapTrimmer(std::size_t hostCells) : m_isWorthwhile(hostCells >= std::size_t{1} << 20)
    {
        trim();
    }
    HeapTrimmer(const HeapTrimmer&) = delete;
    HeapTrimmer& operator=(const HeapTrimmer&) = delete;
    ~HeapTrimmer() { trim(); }

private:
    void trim() const
    {
        if (m_isWorthwhile)
            trimHeap();
    }

    bool m_isWorthwhile;
};

} // namespace astarscope::python
