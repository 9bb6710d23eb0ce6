#pragma once

#include <cstdint>

namespace astarscope::ui {

/// How something went. Each has an icon and a colour of its own.
enum class Tone : std::uint8_t { Neutral, Busy, Success, Warning, Failure };

} // namespace astarscope::ui
