#pragma once

#include "core/profiler/sources/snapshot/snapshot.h"

#include <string_view>

namespace astarscope {

/// What `torch.cuda.memory._dump_snapshot` writes, for each device that has memory or events. It is read as
/// data, and nothing in it is executed. Throws InputError.
std::vector<Snapshot> decodeSnapshot(std::string_view bytes);

} // namespace astarscope
