#include "core/jobs/comparison_job.h"

#include "core/base/text.h"
#include "core/planners/model_input.h"
#include "core/planners/planner_type.h"
#include "core/planners/search_rules.h"

#include <filesystem>

namespace astarscope {
namespace {

std::vector<PlannerResult> plannersOf(const ComparisonJob& job)
{
    std::vector<PlannerResult> planners;
    for (const auto& [name, model] : job.models) {
        checkInput(model->architecture(), *job.examples);
        planners.push_back({name, PlannerKind::Model, model, job.gRatio.value_or(model->gRatio()),
                            &plannerTypeOf(model->architecture()), concat(nameOf(model->kind()))});
    }
    if (!planners.empty()) {
        PlannerResult& untrained = planners.emplace_back(planners.front());
        untrained.kind = PlannerKind::Untrained;
        untrained.model = std::make_shared<Model>(untrained.model->architecture(), 0);
    }
    std::ranges::move(baselinesFor(job.weightedRatios), std::back_inserter(planners));
    return planners;
}

/// Returns how many maps went.
std::int64_t eraseMaps(std::vector<Example>& examples, const std::set<std::uint64_t>& unwanted)
{
    const std::vector<std::uint64_t> fingerprints = fingerprintsOf(examples);
    std::set<std::uint64_t> erased;
    std::vector<Example> kept;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        if (unwanted.contains(fingerprints[index]))
            erased.insert(fingerprints[index]);
        else
            kept.push_back(std::move(examples[index]));
    }
    examples = std::move(kept);
    return std::ssize(erased);
}

} // namespace

std::vector<const Model*> ComparisonJob::modelPointers() const
{
    std::vector<const Model*> pointers(models.size());
    std::ranges::transform(models, pointers.begin(),
                           [](const ComparedModel& each) { return each.model.get(); });
    return pointers;
}

std::vector<std::string> ComparisonJob::takeData(Dataset data, Split split, std::optional<int> limit)
{
    std::vector<std::string> warnings;
    const bool isHeldOut = split == Split::Test || split == Split::Validation;
    std::vector<Example>& heldOut = split == Split::Test ? data.test : data.validation;
    for (const auto& [name, model] : models) {
        if (const std::optional<std::string> warning = warningOnMoves(*model, data.moves))
            warnings.push_back(concat(name, ": ", *warning));
        if (!isHeldOut)
            continue;

        std::set<std::uint64_t> seen = model->trained.trainingMaps;
        if (split == Split::Test)
            seen.insert(model->trained.validationMaps.begin(), model->trained.validationMaps.end());
        if (seen.empty() && model->trained.isSplitByName && data.isSplitByName)
            warnings.push_back(
                concat(name, " is from before release 0.3, and does not list its maps. If it was trained on "
                             "this data and files have come or gone since, it has seen some of these"));
        const std::int64_t erased = eraseMaps(heldOut, seen);
        if (erased > 0 && heldOut.empty())
            throw InputError(concat(name, " has seen every ", nameOf(split), " map of ", data.name,
                                    " in its training; to score it on those all the same, use ",
                                    optionName("split", "all")));
        if (erased > 0)
            warnings.push_back(concat("left out ", counted(erased, concat(nameOf(split), " map")), " that ",
                                      name, " has seen in its training"));
    }
    moves = data.moves;
    examples = std::make_shared<const std::vector<Example>>(examplesOf(std::move(data), split, limit));
    return warnings;
}

std::optional<Comparison> runComparison(const ComparisonJob& job, Device& device, CachingAllocator& allocator,
                                        const std::stop_token& stop, const Evaluation::Progress& showProgress)
{
    Comparison result{.examples = job.examples, .moves = job.moves, .planners = plannersOf(job)};
    result.rename({});
    SearchSite site(device, allocator);
    Evaluation evaluation(site, *job.examples, {job.moves}, stop);
    if (stop.stop_requested())
        return std::nullopt;
    if (job.searchOn)
        site.place(*job.searchOn, evaluation.sample(), allocator.budget());

    double done = 0;
    const auto show = [&](double share) {
        if (showProgress)
            showProgress((done + share) / static_cast<double>(result.planners.size()));
    };
    for (PlannerResult& planner : result.planners) {
        const auto encoder =
            planner.model ? std::make_unique<Encoder>(device, allocator, *planner.model) : nullptr;
        std::optional<ByMap<Answer>> answers =
            evaluation.solve(planner.type->with(encoder.get(), planner.gRatio), stop, show);
        if (!answers)
            return std::nullopt;
        planner.answers = std::move(*answers);
        ++done;
    }
    result.tasks = evaluation.tasks();
    result.score();
    result.searchDevice = site.device().info().id;
    result.searchReason = site.reason();
    return result;
}

std::string nameForModel(const std::string& path)
{
    const std::filesystem::path file(path);
    const std::filesystem::path stem = file.stem();
    return (stem == "best" || stem == "last" ? file.parent_path().filename() / stem : stem).string();
}

} // namespace astarscope
