#include "app/common_steps.h"

#include "core/base/text.h"
#include "core/formats/dataset_file.h"

#include <iostream>

namespace astarscope::app {

std::int64_t budgetOf(const DeviceArguments& arguments, Device& device)
{
    const std::int64_t budget = arguments.budget ? parseBytes(*arguments.budget) : defaultBudget(device);
    if (const std::int64_t available = device.memory().available; budget > available)
        std::cerr << concat("astarscope: warning: the budget is more than the ", formatBytes(available),
                            " of ", nameOf(device.info().memory), " that is available here\n");
    return budget;
}

std::string describe(const ChosenDevice& chosen)
{
    return concat(chosen.device->info().id, chosen.reason.empty() ? "" : concat(" (", chosen.reason, ")"));
}

Dataset loadDataset(const std::string& path, Moves moves)
{
    Dataset data = readDataset(path, moves);
    for (const std::string& reason : data.skipped)
        std::cerr << "astarscope: warning: skipped " << reason << '\n';
    return data;
}

} // namespace astarscope::app
