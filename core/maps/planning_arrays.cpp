#include "core/maps/planning_arrays.h"

#include "core/base/text.h"
#include "core/device/cpu_device.h"
#include "core/maps/shortest_path.h"
#include "core/settings/setting.h"
#include "core/storage/output_file.h"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace astarscope {
namespace {

void fill(PlanningArrays& arrays, std::size_t index, const Example& example, Moves moves)
{
    const OccupancyMap& map = example.grid();
    const std::size_t cells = map.cells.size();
    std::ranges::copy(map.passableMask(), &arrays.maps[index * cells]);
    arrays.goals[index * cells + map.size.indexOf(example.goal)] = 1;

    const DistanceField field(map, example.goal, moves);
    const auto& directions = PlanningArrays::directionOfMove;
    for (std::int32_t cell = 0; cell < map.size.cells(); ++cell) {
        const double distance = field.distances()[cell];
        arrays.distances[index * cells + cell] =
            static_cast<float>(0 - std::min(distance, 2.0 * map.size.cells()));
        if (distance == 0 || std::isinf(distance))
            continue;
        const std::size_t move =
            std::ranges::find(directions, field.directionFrom(map.size.pointAt(cell))) - directions.begin();
        arrays.policies[(index * directions.size() + move) * cells + cell] = 1;
    }
}

PlanningArrays arraysOf(const std::vector<Example>& examples, const Example& first, Moves moves,
                        ThreadPool& threads)
{
    const GridSize size = first.grid().size;
    for (const Example& example : examples) {
        if (example.grid().picture)
            throw InputError(concat(example.name, " is a picture, and this layout holds only walls"));
        if (example.grid().size != size)
            throw InputError(concat(
                first.name, " is ", size, " and ", example.name, " is ", example.grid().size,
                ", but this layout holds maps of one size; give them one with ", optionName("resize")));
    }
    const std::size_t cells = examples.size() * size.cells();
    using Bytes = std::vector<std::uint8_t>;
    PlanningArrays arrays{std::ssize(examples),
                          size,
                          Bytes(cells),
                          Bytes(cells),
                          Bytes(cells * PlanningArrays::directionOfMove.size()),
                          std::vector<float>(cells)};
    threads.forEach(static_cast<int>(examples.size()),
                    [&](std::size_t index) { fill(arrays, index, examples[index], moves); });
    return arrays;
}

} // namespace

std::array<std::vector<std::int64_t>, 4> PlanningArrays::shapes() const
{
    return {{{count, size.height, size.width},
             {count, 1, size.height, size.width},
             {count, std::ssize(directionOfMove), 1, size.height, size.width},
             {count, 1, size.height, size.width}}};
}

std::array<PlanningArrays, 3> planningArraysOf(const Dataset& data)
{
    if (data.train.empty() || data.validation.empty())
        throw InputError(concat(data.name, " has no usable maps ",
                                data.train.empty() ? "to train on" : "for validation",
                                "; it takes at least three different maps to split them"));
    ThreadPool threads(usableCores());
    const auto of = [&](const std::vector<Example>& split) {
        return arraysOf(split, data.train.front(), data.moves, threads);
    };
    return {of(data.train), of(data.validation), of(data.test)};
}

void checkPlanningArchiveMayReplace(const std::filesystem::path& path)
{
    checkReplaceable(path, "a data set that AstarScope wrote", [&] {
        std::string end(planningArchiveMark.size(), '\0');
        std::ifstream(path, std::ios::binary)
            .seekg(-std::ssize(end), std::ios::end)
            .read(end.data(), std::ssize(end));
        return end == planningArchiveMark;
    });
}

} // namespace astarscope
