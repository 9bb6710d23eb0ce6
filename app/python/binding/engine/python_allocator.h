#pragma once

#include "core/memory/allocator.h"

#include <nanobind/nanobind.h>

namespace astarscope::python {

/// Gets each buffer from a Python function that turns a number of bytes into a DLPack array of them, so that
/// the caller's framework counts and caches the memory. What that function raises passes through the engine.
/// It takes the GIL when it needs it.
class PythonAllocator final : public Allocator {
public:
    /// `allocateBytes` must outlive this.
    explicit PythonAllocator(nanobind::handle allocateBytes) : m_allocateBytes(allocateBytes) {}

    Allocation allocate(std::size_t bytes, Owner owner) override;
    void deallocate(Allocation allocation) noexcept override;

private:
    nanobind::handle m_allocateBytes;
};

} // namespace astarscope::python
