#include "core/formats/datasets/problem_archive.h"

#include "core/base/text.h"
#include "core/formats/arrays/npz.h"

#include <algorithm>

namespace astarscope {
namespace {

NpyArray asArray(std::string_view text)
{
    return {{std::ssize(text)}, std::vector<std::uint8_t>(text.begin(), text.end())};
}

} // namespace

std::string encodeProblems(const std::vector<std::vector<Task>>& tasksByMap, Moves moves)
{
    NpzArrays arrays{{"moves", asArray(nameOf(moves))}};
    for (std::size_t index = 0; index < tasksByMap.size(); ++index) {
        const auto add = [&](std::string_view name, NpyArray array) {
            arrays.emplace(concat(name, "_", index), std::move(array));
        };
        const std::vector<Task>& tasks = tasksByMap[index];
        const OccupancyMap& map = tasks.front().example->grid();
        std::vector<std::int32_t> ends;
        for (const Task& task : tasks)
            ends.insert(ends.end(),
                        {task.ends.start.x, task.ends.start.y, task.ends.goal.x, task.ends.goal.y});
        add("name", asArray(tasks.front().example->name));
        add("passable", {{map.size.height, map.size.width}, map.passableMask()});
        add("ends", {{std::ssize(tasks), 2, 2}, ends});
        if (!map.costs.empty())
            add("costs", {{map.size.height, map.size.width}, map.costs});
        if (map.picture) {
            add("picture",
                {{map.picture->size.height, map.picture->size.width, Picture::channels}, map.picture->rgb});
            add("targets", {{std::ssize(tasks), map.size.height, map.size.width}, targetsOf(tasks)});
        }
    }
    return encodeNpz(arrays);
}

bool holdsProblems(const std::filesystem::path& path)
{
    const std::vector<std::string> names = arrayNamesIn(path);
    return std::ranges::all_of(std::array{"moves", "name_0", "passable_0", "ends_0"},
                               [&](const char* name) { return std::ranges::count(names, name) > 0; });
}

} // namespace astarscope
