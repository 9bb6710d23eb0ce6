#pragma once

#include "core/jobs/forecast.h"
#include "core/memory/buffer.h"

namespace astarscope {

/// A search job's inputs and outputs. The outputs are taken before the search, so that a long search does not
/// end in finding no room for them.
struct JobMaps {
    /// What it has when it runs out of memory stays, for the report.
    void allocate(Allocator& allocator, const JobShape& shape)
    {
        const std::size_t cells = shape.size.cells();
        passable = {allocator, cells, Owner::Maps};
        cost = {allocator, shape.hasCost ? cells : 0, Owner::Maps};
        heuristic = {allocator, shape.hasHeuristic ? cells : 0, Owner::Maps};
        history = {allocator, cells, Owner::Maps};
        path = {allocator, cells, Owner::Maps};
        target = {allocator, shape.loss == Loss::L1 ? cells : 0, Owner::Maps};
        upstream = {allocator, shape.loss != Loss::None ? cells : 0, Owner::Maps};
        gradient = {allocator, upstream.size(), Owner::Maps};
    }

    /// What allocate() asks for, in its order, if it were for several maps.
    static std::vector<std::int64_t> bytesFor(const JobShape& shape, std::int64_t maps)
    {
        const std::int64_t mask = maps * shape.size.cells();
        const std::int64_t floats = mask * std::int64_t{sizeof(float)};
        const std::int64_t derivatives = shape.loss != Loss::None ? floats : 0;
        return {mask,
                shape.hasCost ? floats : 0,
                shape.hasHeuristic ? floats : 0,
                mask,
                mask,
                shape.loss == Loss::L1 ? mask : 0,
                derivatives,
                derivatives};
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
