#pragma once

#include "core/profiler/memory_history.h"

namespace astarscope {

struct Finding {
    std::string summary;              ///< The verdict, with its evidence.
    std::string remedy;               ///< Empty if nothing needs doing.
    std::optional<SourceLine> toEdit; ///< Where to do it, if that is known.
};

struct Verdict {
    enum class Health : std::uint8_t { Good, Unknown, Bad };

    std::string_view name; ///< In JSON.
    std::string_view title;
    Health health = Health::Unknown;
    std::optional<Finding> (*judge)(const MemoryHistory&) = nullptr; ///< Gives nothing if it does not apply.
};

} // namespace astarscope
