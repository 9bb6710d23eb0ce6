#include "core/training/data_overview.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace astarscope {
namespace {

std::string describeSizes(const Dataset& data)
{
    std::map<std::pair<int, int>, GridSize> sizes;
    for (const auto* part : {&data.train, &data.validation, &data.test}) {
        for (const Example& example : *part)
            sizes[{example.grid().size.cells(), example.grid().size.width}] = example.grid().size;
    }
    if (sizes.size() < 2)
        return sizes.empty() ? "" : toText(sizes.begin()->second);
    return concat(sizes.size(), " sizes, from ", sizes.begin()->second, " to ", sizes.rbegin()->second);
}

std::vector<Example> copiesOfLargest(const std::vector<Example>& examples)
{
    if (examples.empty())
        return {};
    const Example& largest = largestOf(examples);
    const Example copy{.name = largest.name,
                       .goal = largest.goal,
                       .start = largest.start,
                       .sharedMap = std::make_shared<const OccupancyMap>(largest.grid())};
    return {static_cast<std::size_t>(std::ranges::count(
                examples, largest.grid().size, [](const Example& each) { return each.grid().size; })),
            copy};
}

/// Each note begins with its file, whose folder goes without saying.
std::vector<std::string> withoutFolder(std::vector<std::string> notes, std::string folder)
{
    if (!folder.ends_with('/'))
        folder += '/';
    for (std::string& note : notes)
        note.erase(0, note.starts_with(folder) ? folder.size() : 0);
    return notes;
}

} // namespace

std::string DataOverview::summary() const
{
    const std::int64_t count = train + validation + test;
    if (samples.empty() || !samples.front().map.picture)
        return concat(counted(count, "map"), " of ", sizes);
    return concat(counted(count, "picture"), " with grids of ", sizes, ", and ",
                  counted(samples.front().map.tile(), "pixel"), " across a cell");
}

DataOverview overviewOf(const Dataset& data)
{
    DataOverview overview{.train = std::ssize(data.train),
                          .validation = std::ssize(data.validation),
                          .test = std::ssize(data.test),
                          .sizes = describeSizes(data),
                          .largestMaps = {.name = data.name,
                                          .train = copiesOfLargest(data.train),
                                          .validation = copiesOfLargest(data.validation),
                                          .moves = data.moves},
                          .skipped = withoutFolder(data.skipped, data.name),
                          .warnings = withoutFolder(data.warnings, data.name)};
    const std::size_t count = std::min<std::size_t>(6, data.train.size());
    Random random(0);
    for (std::size_t index = 0; index < count; ++index) {
        const Example& example = data.train[index * data.train.size() / count];
        Task task = drawTrainingTask(example, data.moves, random);
        overview.samples.push_back({example.name, example.grid(), task.ends, std::move(task.target)});
    }
    return overview;
}

} // namespace astarscope
