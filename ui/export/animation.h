#pragma once

#include "core/runs/search_replay.h"

namespace astarscope::ui {

/// The bytes of a looping GIF of the search, about five seconds long.
std::string animateSearch(const SearchReplay& search);

} // namespace astarscope::ui
