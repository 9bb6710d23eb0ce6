#pragma once

#include "core/profiler/diagnosis.h"

namespace astarscope {

/// All that the HTML report says and draws of a file's most urgent device, thinned so that no peak is lost.
/// Its source lines are as this machine has them, so whoever writes the page must blank what is private.
JsonObject reportOn(const Diagnosis& diagnosis);

} // namespace astarscope
