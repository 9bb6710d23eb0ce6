#pragma once

#include "core/jobs/forecast.h"
#include "core/memory/buffer.h"

namespace astarscope {

/// A search job's inputs and outputs. The outputs are taken before the search, so that a long search does not
/// end in finding no room for them.
struct JobMaps {
    /// What it has when it runs out of memory stays, for the report.
    void allocate(Allocator& allocator, const JobShape& shape, std::size_t maps = 1)
    {
        const std::size_t cells = maps * shape.size.cells();
        passable = {allocator, cells, Owner::Maps};
        cost = {allocator, shape.hasCost ? cells : 0, Owner::Maps};
        heuristic = {allocator, shape.hasHeuristic ? cells : 0, Owner::Maps};
        history = {allocator, cells, Owner::Maps};
        path = {allocator, cells, Owner::Maps};
        target = {allocator, shape.loss == Loss::L1 ? cells : 0, Owner::Maps};
        upstream = {allocator, shape.loss != Loss::None ? cells : 0, Owner::Maps};
        gradient = {allocator, upstream.size(), Owner::Maps};
    }

    Buffer<std::uint8_t> passable;
    Buffer<float> cost;
    Buffer<float> heuristic;
    Buffer<std::uint8_t> history;
    Buffer<std::uint8_t> path;
    Buffer<std::uint8_t> target;
    Buffer<float> upstream;
    Buffer<float> gradient;
};

} // namespace astarscope
