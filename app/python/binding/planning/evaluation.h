#pragma once

#include "app/python/binding/planning/arrays.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <tuple>

namespace astarscope::python {

/// Python's MapProblems: its name, passable cells, ends, picture, costs and targets.
using MapProblems =
    std::tuple<nanobind::bytes, Array<bool, 2>, Array<std::int32_t, 3>, std::optional<Array<std::uint8_t, 3>>,
               std::optional<Array<float, 2>>, std::optional<Array<bool, 3>>>;

/// A planner that is written in Python.
struct OwnPlanner {
    std::string name;
    /// A grid of values for each of `count` problems on a map, from its problem `first` on.
    std::function<Array<float, 4>(std::size_t map, std::size_t first, std::size_t count)> ask;
    bool givesHeuristic = false;
    double gRatio = 0.5;
};

struct EvaluationFiles {
    std::optional<std::filesystem::path> rows;
    std::optional<std::filesystem::path> runs; ///< A folder.
    std::size_t mostRuns = 0;
    bool force = false;
};

/// Scores it beside plain A*, and returns the JSON that `eval` would print.
std::string evaluate(const OwnPlanner& planner, const std::vector<MapProblems>& maps, std::string_view moves,
                     const EvaluationFiles& files);

} // namespace astarscope::python
