#pragma once

#include "core/planners/solving/planner.h"

#include <limits>

namespace astarscope {

// A score is a header in this folder, and an entry in all_scores.h. The tables, the JSON, the rows, the
// window and the Python package all follow from that.

/// One planner's answer to one task, beside plain A*'s.
struct Attempt {
    const Task& task;
    const Answer& answer;
    const Answer& plain;
};

/// The value of a score that has no meaning for some data. It is then left out of every report.
constexpr double notApplicable = std::numeric_limits<double>::quiet_NaN();

struct Score {
    using MeanOf = std::function<double(const Score&)>;

    enum class Shown : std::uint8_t { Never, OnMaps, OnPictures, Always };

    /// Its column in the tables, where a value is shown as `(value - origin) * factor`.
    struct Column {
        std::string_view heading;
        Shown shown = Shown::Never;
        int decimals = 0;
        double factor = 1;
        double origin = 0;
        bool isCompared = false; ///< Whether the table of differences has it too.
    };

    std::string_view key; ///< In JSON.
    Column column;
    bool hasInterval = true;
    bool isShareOfPlain = false; ///< Whether its mean is divided by plain A*'s.

    // A score has one of these.

    double (*ofAttempt)(const Attempt&) = nullptr;
    /// Paths are not kept, so what this measures gets a column of its own in the rows.
    double (*ofPath)(std::span<const Point> path, const Task&) = nullptr;
    /// From the means of other scores over one map's tasks.
    double (*ofMap)(const MeanOf&) = nullptr;
};

} // namespace astarscope
