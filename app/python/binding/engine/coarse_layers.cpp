#include "app/python/binding/engine/coarse_layers.h"

#include "app/python/binding/choices.h"
#include "core/planners/guide/guided_map.h"
#include "core/search/validation.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string_view.h>

namespace astarscope::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

/// Rows, columns and channels.
template <class T>
using Image = nb::ndarray<T, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

template <class T>
GridSize sizeOf(const Image<T>& image)
{
    return checkedGridSize(image.shape(1), image.shape(0));
}

template <class T>
std::span<T> valuesOf(const Image<T>& image, GridSize size, std::size_t channels)
{
    if (sizeOf(image) != size || image.shape(2) != channels)
        throw InputError(concat("an array of ", size, " with ", channels, " channels was expected"));
    return {image.data(), image.size()};
}

/// An edge that would leave the grid is a loop, which no shortest path takes.
Adjacency gridGraph(GridSize size)
{
    constexpr std::array<Point, edgesOfBlock> offsets{{{1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
    std::vector<GraphEdge> edges;
    for (std::int32_t node = 0; node < size.cells(); ++node) {
        const Point from = size.pointAt(node);
        for (const Point offset : offsets) {
            const Point to{from.x + offset.x, from.y + offset.y};
            edges.push_back({node, size.contains(to) ? size.indexOf(to) : node});
        }
    }
    return {static_cast<std::size_t>(size.cells()), edges};
}

GraphDistances searchGrid(const Image<const float>& lengths, const Image<const float>& seeds)
{
    const GridSize size = sizeOf(seeds);
    const std::span prices = valuesOf(seeds, size, 1);
    GraphDistances search(prices.size());
    for (std::int32_t node = 0; node < size.cells(); ++node) {
        if (prices[node] < unreached)
            search.seed(node, prices[node]);
    }
    search.settleAll(gridGraph(size), valuesOf(lengths, size, edgesOfBlock));
    return search;
}

void gridDistances(const Image<const float>& lengths, const Image<const float>& seeds,
                   const Image<float>& distances)
{
    std::ranges::copy(searchGrid(lengths, seeds).distances(), valuesOf(distances, sizeOf(seeds), 1).begin());
}

void gridGradient(const Image<const float>& lengths, const Image<const float>& seeds,
                  const Image<float>& byLengths, const Image<float>& byNodes)
{
    const GraphDistances search = searchGrid(lengths, seeds);
    const std::span byDistances = valuesOf(byNodes, sizeOf(seeds), 1);
    for (std::int32_t node = 0; node < std::ssize(byDistances); ++node)
        byDistances[node] = search.isSettled(node) ? byDistances[node] : 0;
    search.propagate(byDistances, valuesOf(byLengths, sizeOf(seeds), edgesOfBlock));
}

template <class Real>
GuideOutputs<Real> outputsOf(const Image<Real>& edges, const Image<Real>& ramps, GridSize size)
{
    return {valuesOf(edges, blocksOf(size), edgesOfBlock).data(),
            valuesOf(ramps, blocksOf(size), rampsOfBlock).data()};
}

struct GuidedGoal {
    GuidedGoal(const Image<const float>& edges, const Image<const float>& ramps,
               const Image<const std::uint8_t>& passable, std::array<std::int32_t, 2> xy,
               std::string_view moves)
        : size(sizeOf(passable)),
          goal{xy[0], xy[1]},
          map({size, valuesOf(passable, size, 1).data(), choiceNamed<Moves>("moves", moves)},
              outputsOf(edges, ramps, size))
    {
        if (!size.contains(goal) || map.graph().nodeAt(goal) == noNode)
            throw InputError(describeBadEnd("goal", goal, size));
    }

    void estimate(const Image<float>& estimates) const
    {
        const std::span values = valuesOf(estimates, size, 1);
        map.writeHeuristic(map.searchFrom(goal), goal, 1, values.data());
        std::ranges::replace(values, noEstimate, unreached);
    }

    void addGradient(const Image<const float>& byEstimates, const Image<float>& byEdges,
                     const Image<float>& byRamps) const
    {
        map.addGradient(map.searchFrom(goal), goal, valuesOf(byEstimates, size, 1).data(),
                        outputsOf(byEdges, byRamps, size));
    }

    GridSize size;
    Point goal;
    GuidedMap map;
};

} // namespace

void defineCoarseLayers(nb::module_& engine)
{
    const nb::call_guard<nb::gil_scoped_release> withoutGil;
    engine.def("grid_distances", gridDistances, "lengths"_a, "seeds"_a, "distances"_a.noconvert(),
               withoutGil);
    engine.def("grid_gradient", gridGradient, "lengths"_a, "seeds"_a, "by_lengths"_a.noconvert(),
               "by_nodes"_a.noconvert(), withoutGil);
    nb::class_<GuidedGoal>(engine, "GuidedGoal")
        .def(nb::init<const Image<const float>&, const Image<const float>&, const Image<const std::uint8_t>&,
                      std::array<std::int32_t, 2>, std::string_view>(),
             "edges"_a, "ramps"_a.noconvert(), "passable"_a, "goal"_a, "moves"_a, nb::keep_alive<1, 3>())
        .def("estimate", &GuidedGoal::estimate, "estimates"_a.noconvert(), withoutGil)
        .def("add_gradient", &GuidedGoal::addGradient, "by_estimates"_a, "by_edges"_a.noconvert(),
             "by_ramps"_a.noconvert(), withoutGil);
}

} // namespace astarscope::python
