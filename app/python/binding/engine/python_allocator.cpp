#include "app/python/binding/engine/python_allocator.h"

#include <nanobind/ndarray.h>

#include <memory>
#include <stdexcept>

namespace astarscope::python {
namespace {

namespace nb = nanobind;

using Bytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig>;

/// The engine needs this much, and frameworks promise less for host memory.
constexpr std::size_t alignment = 256;

} // namespace

Allocation PythonAllocator::allocate(std::size_t bytes, Owner /*owner*/)
{
    if (bytes == 0)
        return {};
    const nb::gil_scoped_acquire gil;
    std::size_t room = bytes + alignment - 1;
    auto array = std::make_unique<Bytes>(nb::cast<Bytes>(m_allocateBytes(room), false));
    if (array->size() != room)
        throw std::logic_error("the allocating function returned an array of the wrong length");
    void* data = array->data();
    return {std::align(alignment, bytes, data, room), array.release()};
}

void PythonAllocator::deallocate(Allocation allocation) noexcept
{
    const nb::gil_scoped_acquire gil;
    delete static_cast<Bytes*>(allocation.handle);
}

} // namespace astarscope::python
