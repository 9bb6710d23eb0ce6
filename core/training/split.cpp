#include "core/training/split.h"

#include "core/base/errors.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace astarscope {
namespace {

std::vector<Example> thinned(std::vector<Example> examples, std::int64_t limit)
{
    std::map<const OccupancyMap*, std::pair<std::int64_t, std::int64_t>> rowsAndSeen;
    for (const Example& example : examples)
        ++rowsAndSeen[example.sharedMap.get()].first;
    std::vector<Example> kept;
    for (Example& example : examples) {
        auto& [rows, seen] = rowsAndSeen[example.sharedMap.get()];
        const auto keptOf = [&, rows = rows](std::int64_t count) {
            return (count * limit + rows / 2) / rows;
        };
        if (!example.sharedMap || keptOf(seen + 1) > keptOf(seen))
            kept.push_back(std::move(example));
        ++seen;
    }
    return kept;
}

} // namespace

std::vector<Example> examplesOf(Dataset data, Split split, std::optional<int> limit)
{
    std::vector<Example> examples;
    for (const auto& [part, own] :
         {std::pair{&data.train, Split::Train}, std::pair{&data.validation, Split::Validation},
          std::pair{&data.test, Split::Test}}) {
        if (split == own || split == Split::All)
            std::ranges::move(*part, std::back_inserter(examples));
    }
    if (examples.empty())
        throw InputError(concat(data.name, " has no usable ",
                                split == Split::Train ? "training" : nameOf(split), " maps"));
    return limit ? thinned(std::move(examples), *limit) : std::move(examples);
}

} // namespace astarscope
