#include "ui/model/examples.h"

#include "core/memory/size_rules.h"
#include "ui/model/workbench.h"

namespace astarscope::ui {

void openSearchExample(Workbench& workbench)
{
    workbench.jobs.unlessWorkIsLost(AtRisk::Everything, [&] {
        workbench.files.cancel();
        workbench.settings.enterExample({.engines = Engines::Both,
                                         .budget = 256 * mebibyte,
                                         .training = workbench.settings.own().training});
        workbench.maps.setFolder(sampleFolder);
        workbench.document.open(exampleMap);
    });
}

void openRetentionExample(Workbench& workbench)
{
    workbench.jobs.unlessWorkIsLost(AtRisk::Training, [&] {
        workbench.settings.enterExample(
            {.budget = 512 * mebibyte,
             .training = {.values = {{"batch-size", "4"}, {"epochs", "12"}, {"retain-graph", "true"}}}});
        workbench.jobs.startTraining(false);
    });
}

} // namespace astarscope::ui
