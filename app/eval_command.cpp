#include "app/common_steps.h"
#include "app/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/model_file.h"
#include "core/memory/caching_allocator.h"
#include "core/runs/json_object.h"
#include "core/search/validation.h"
#include "core/training/evaluation.h"

#include <iostream>

namespace astarscope::app {
namespace {

constexpr int testStarts = 15;

void addScores(JsonObject& json, const Scores& scores)
{
    for (const auto& [name, estimate] :
         {std::pair{"opt", scores.opt}, std::pair{"exp", scores.exp}, std::pair{"hmean", scores.hmean},
          std::pair{"length_ratio", scores.lengthRatio}}) {
        json.set(name, estimate.mean);
        json.set(concat(name, "_low"), estimate.low);
        json.set(concat(name, "_high"), estimate.high);
    }
    json.set("steps", scores.steps);
    json.set("median_steps", scores.medianSteps);
    json.set("loss", scores.loss);
}

std::string rowOf(std::string text, const Scores& scores)
{
    constexpr std::size_t columnWidth = 22;
    for (const auto& [estimate, decimals] : {std::pair{scores.opt, 1}, std::pair{scores.exp, 1},
                                             std::pair{scores.hmean, 1}, std::pair{scores.lengthRatio, 3}}) {
        text.append(columnWidth - text.size() % columnWidth, ' ');
        text += concat(withDecimals(estimate.mean, decimals), " (", withDecimals(estimate.low, decimals), "-",
                       withDecimals(estimate.high, decimals), ")");
    }
    return text + '\n';
}

} // namespace

ExitCode evaluate(const EvalArguments& arguments)
{
    checkOptions({.gRatio = arguments.weightedRatio});
    const Model model = readModel(arguments.model);
    const Dataset data = loadDataset(arguments.data, arguments.search.moves, arguments.mapOptions);
    if (data.test.empty())
        throw InputError(concat(data.name, " has no usable test maps"));
    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    CachingAllocator allocator(*chosen.device, budgetOf(arguments.device, *chosen.device));

    SearchSite site(*chosen.device, allocator);
    Evaluation evaluation(site, data.test, arguments.search.moves, testStarts);
    site.place(arguments.device.searchOn, evaluation.sample(), allocator.budget());

    ProgressBar bar;
    const auto scoreModel = [&](const Model& weights, double progressBefore) {
        const Encoder encoder(*chosen.device, allocator, weights);
        const auto show = [&](double fraction) { bar.show("Scoring", progressBefore + fraction / 2); };
        return evaluation.score({&encoder, arguments.search.gRatio}, {}, show).value();
    };
    const Scores learned = scoreModel(model, 0);
    const Scores untrained = scoreModel(model.untrained(0), 0.5);
    const Scores plain = evaluation.score({}).value();
    const Scores weighted = evaluation.score({.gRatio = arguments.weightedRatio}).value();
    const Scores greedy = evaluation.score({.gRatio = 0}).value();
    bar.clear();

    if (!arguments.json) {
        std::cout << concat(
            "Means over ", counted(static_cast<std::int64_t>(evaluation.maps()), "test map"),
            " with 95% intervals, on ", describe(chosen),
            describeSearching(chosen, site.device().info().id, site.reason()), ":\n",
            "                      Opt                   Exp                   Hmean                 Length "
            "ratio\n",
            rowOf("The model", learned), rowOf("Untrained", untrained),
            rowOf(concat("Weighted A*, ", withDecimals(arguments.weightedRatio, 2)), weighted),
            rowOf("Best-first", greedy), "Plain A* takes a median of ", counted(plain.medianSteps, "step"),
            " on these problems.\n");
        return ExitCode::Done;
    }
    JsonObject json;
    addScores(json, learned);
    json.set("maps", evaluation.maps());
    json.set("device", chosen.device->info().id);
    json.set("search_device", site.device().info().id);
    for (const auto& [name, scores] : {std::pair{"untrained", untrained}, std::pair{"plain", plain},
                                       std::pair{"weighted", weighted}, std::pair{"best_first", greedy}}) {
        JsonObject baseline;
        addScores(baseline, scores);
        json.set(name, std::move(baseline));
    }
    std::cout << json.indented() << '\n';
    return ExitCode::Done;
}

} // namespace astarscope::app
