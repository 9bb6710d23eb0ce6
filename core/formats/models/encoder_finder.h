#pragma once

#include "core/networks/model.h"

#include <functional>

namespace astarscope {

/// The encoder among all the tensors of a file, under whatever keys and wrappers it was saved.
/// `build` makes one from tensors under the encoder's own names, or throws InputError.
/// Throws InputError, which says what was found, if there is no encoder or several differ.
Model findEncoder(const NamedTensors& tensors,
                  const std::function<Model(const NamedTensors&)>& build = Model::fromTensors);

} // namespace astarscope
