#include "core/jobs/comparison.h"

#include "core/base/text.h"
#include "core/search/validation.h"
#include "core/training/model_input.h"

#include <filesystem>

namespace astarscope {
namespace {

constexpr int testStarts = 15;

std::vector<PlannerResult> plannersOf(const ComparisonJob& job)
{
    std::vector<PlannerResult> planners;
    planners.reserve(job.models.size() + 2 + job.weightedRatios.size());
    for (const auto& [name, model] : job.models) {
        checkInput(model->architecture(), *job.examples);
        const bool isExact = model->architecture().isExact && !job.isRatioChosen;
        planners.push_back({name, PlannerKind::Model, model, isExact ? 1 : job.search.gRatio});
    }
    if (!job.models.empty()) {
        const auto& [name, model] = job.models.front();
        planners.push_back({name + ", untrained", PlannerKind::Untrained,
                            std::make_shared<Model>(model->untrained(0)), planners.front().gRatio});
    }
    planners.push_back({"A*"});
    for (const double ratio : job.weightedRatios) {
        checkOptions({.gRatio = ratio});
        planners.push_back({ratio == 0 ? "Best-first" : "Weighted A*, " + withDecimals(ratio, 2),
                            ratio == 0 ? PlannerKind::BestFirst : PlannerKind::Weighted, nullptr, ratio});
    }
    return planners;
}

} // namespace

const PlannerResult& Comparison::plain() const
{
    return *std::ranges::find(planners, PlannerKind::Plain, &PlannerResult::kind);
}

std::int64_t Comparison::problems() const
{
    std::int64_t count = 0;
    for (const std::vector<Task>& onMap : tasks)
        count += std::ssize(onMap);
    return count;
}

std::optional<Comparison> runComparison(const ComparisonJob& job, Device& device, CachingAllocator& allocator,
                                        const std::stop_token& stop, const Evaluation::Progress& showProgress)
{
    Comparison result{.examples = job.examples, .moves = job.search.moves, .planners = plannersOf(job)};
    SearchSite site(device, allocator);
    Evaluation evaluation(site, *job.examples, job.search.moves, testStarts, {}, true, stop);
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
        std::optional<ByMap<Answer>> answers = evaluation.solve({encoder.get(), planner.gRatio}, stop, show);
        if (!answers)
            return std::nullopt;
        planner.answers = std::move(*answers);
        ++done;
    }
    result.tasks = evaluation.tasks();
    const Judge judge(result.tasks, result.plain().answers);
    for (PlannerResult& planner : result.planners) {
        planner.scores = judge.score(planner.answers);
        planner.fromFirst = judge.compare(planner.answers, result.planners.front().answers);
    }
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
