#pragma once

#include "core/networks/model.h"

namespace astarscope {

/// The tensors whose names start with `prefix`, under the rest of their names.
NamedTensors stateDictAt(const NamedTensors& tensors, const std::string& prefix);

/// The encoder among all the tensors of a file, under whatever keys and wrappers it was saved.
/// Throws InputError, which says what was found, if there is no encoder or several differ.
Model findEncoder(const NamedTensors& tensors);

} // namespace astarscope
