#pragma once

#include "core/memory/out_of_memory.h"
#include "core/storage/output_file.h"

#include <nanobind/nanobind.h>

namespace astarscope::python {

namespace nb = nanobind;

/// A message may hold a path, whose bytes need not be UTF-8.
inline nb::object decoded(const std::string& message)
{
    return nb::steal(PyUnicode_DecodeFSDefault(message.c_str()));
}

inline void translateError(const std::exception_ptr& thrown, void* /*payload*/)
{
    try {
        std::rethrow_exception(thrown);
    } catch (const ForeignFile& error) {
        PyErr_SetObject(PyExc_FileExistsError, decoded(error.what()).ptr());
    } catch (const InputError& error) {
        PyErr_SetObject(PyExc_ValueError, decoded(error.what()).ptr());
    } catch (const WriteError& error) {
        PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.number, decoded(error.what())).ptr());
    } catch (const FileError& error) {
        PyErr_SetObject(PyExc_OSError, decoded(error.what()).ptr());
    } catch (const OutOfMemory& error) {
        PyErr_SetString(PyExc_MemoryError, error.what());
    }
}

} // namespace astarscope::python
