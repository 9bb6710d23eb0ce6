#pragma once

#include "core/device/device.h"
#include "core/memory/allocator.h"
#include "core/search/options.h"
#include "core/search/trace.h"

#include <memory>
#include <vector>

namespace astarscope {

struct Endpoints {
    Point start;
    Point goal;

    friend bool operator==(Endpoints a, Endpoints b) { return a.start == b.start && a.goal == b.goal; }
};

/// A batch of maps of one size. The arrays are the caller's, in the device's memory, map after map.
struct Problems {
    GridSize size;
    std::vector<Endpoints> endpoints;       ///< One for each map.
    const std::uint8_t* passable = nullptr; ///< 0 is a wall. Read only while the search is constructed.
    const float* cost = nullptr;            ///< Null for unit costs. Must last through the backward pass.
    /// Each cell's estimate of its distance to the goal, or null for the usual one. It lasts as `cost` does,
    /// and the derivative by it equals that by the cost. Infinity counts as the largest float.
    const float* heuristic = nullptr;
    /// Not for the search, but for an encoder that takes pictures: red, green and blue of each pixel.
    const std::uint8_t* pictures = nullptr;
};

/// The caller's device arrays for all that a sparse search keeps for its backward pass. A framework can then
/// hold, move and free that as it does its own tensors.
struct SearchLog {
    /// The length of a map's part of `states`, and of its part of the other two.
    static std::size_t stateWords();
    static std::size_t mostSteps(GridSize size, const SearchOptions& options);

    std::int32_t* states = nullptr; ///< Has meaning only to the engine.
    /// As in a Trace, except that a step that selects the goal may go on to relax its neighbours.
    std::int32_t* order = nullptr;
    std::uint8_t* relaxed = nullptr;
};

struct SearchRecord;

/// What a forward pass keeps for its backward pass. That pass, or dropping this, releases it.
class SavedSearch {
public:
    SavedSearch();
    /// Takes up a finished search of `maps` maps from its log, or a copy of that. The other arguments must
    /// equal the search's, and the arrays must last through the backward pass.
    SavedSearch(Device& device, Allocator& allocator, GridSize size, std::size_t maps, const float* cost,
                const SearchOptions& options, const SearchLog& log, const float* heuristic = nullptr);
    SavedSearch(SavedSearch&&) noexcept;
    SavedSearch& operator=(SavedSearch&&) noexcept;
    ~SavedSearch();

    bool isEmpty() const { return !m_record; }

private:
    friend class Search;
    friend class BackwardPass;
    std::unique_ptr<SearchRecord> m_record;
};

/// Differentiable A* over a batch, which can pause after any step. Its state stays on the device.
/// The device and the allocator must outlive it and all that it saves.
class Search {
public:
    /// Throws InputError for bad options, a start or goal that is not passable, or a bad cost or heuristic.
    /// Without a `log`, it takes those arrays from the allocator.
    Search(Device& device, Allocator& allocator, const Problems& problems, const SearchOptions& options,
           const std::optional<SearchLog>& log = std::nullopt);
    Search(Search&&) noexcept;
    Search& operator=(Search&&) noexcept;
    ~Search();

    /// Takes up to `steps` more steps on each map, and says whether all have ended.
    /// After OutOfMemory the search stands at a whole step, and can be read or advanced again.
    bool advance(std::int32_t steps);
    void finish();

    bool isFinished() const;
    SearchStatus status(int map) const;
    std::int32_t steps(int map) const;
    std::int32_t longestSteps() const;

    /// Copies a map's steps from `firstStep`, counted from 0, to the host.
    Trace trace(int map, std::int32_t firstStep = 0) const;

    // Each fills a device array of one byte per map and cell with 0 and 1.
    void writeHistories(std::uint8_t* histories) const;
    void writePaths(std::uint8_t* paths) const; ///< With both ends; empty unless the goal was found.

    /// Ends a finished search that has `saveForBackward`, and releases what the backward pass will not need.
    SavedSearch save() &&;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace astarscope
