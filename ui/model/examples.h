#pragma once

namespace astarscope::ui {

struct Workbench;

/// Both engines on a sample map, under a budget that the dense one runs out of.
void openSearchExample(Workbench& workbench);

/// A training that keeps its graphs, under a budget that lasts for some epochs.
void openRetentionExample(Workbench& workbench);

} // namespace astarscope::ui
