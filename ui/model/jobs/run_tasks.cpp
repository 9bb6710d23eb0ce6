#include "ui/model/jobs/run_tasks.h"

#include "core/base/stopwatch.h"
#include "core/jobs/search_job.h"
#include "core/records/run_reader.h"
#include "ui/model/runs/pacer.h"
#include "ui/model/runs/run_feed.h"

namespace astarscope::ui {
namespace {

void search(const TaskLink& link, RunFeed& feed, SearchJob job, const Settings& settings, Pacer* pacer)
{
    if (pacer) {
        job.pace = [&](std::int32_t reached) {
            feed.handOver();
            return pacer->awaitBeyond(reached, link.stop());
        };
    }
    JobDevice place(settings);
    const Stopwatch stopwatch;
    const auto sink = [&](std::vector<Record> records) {
        feed.push(std::move(records));
        // A quick search arrives whole, so the map does not flicker while an end is dragged.
        if (stopwatch.seconds() > 0.04)
            feed.handOver();
    };
    runSearchJob(job, place.device, place.allocator, sink, link.stop());
}

} // namespace

JobDevice::JobDevice(const Settings& settings)
    : chosen(chooseDevice(settings.device)),
      device(*chosen.device),
      allocator(device, settings.budget ? *settings.budget : defaultBudget(device))
{
}

SearchJob SearchPlan::job() const
{
    SearchJob job{.search = {.mapName = problem.name,
                             .map = *problem.map,
                             .endpoints = problem.endpoints,
                             .options = options,
                             .loss = loss,
                             .demonstration = problem.demonstratedCells()},
                  .model = model};
    if (problem.heuristic) // A planner that gives a heuristic puts that in its place.
        job.search.heuristic = *problem.heuristic;
    return job;
}

std::vector<SearchPlan> searchesFor(const Problem& problem, const Settings& settings,
                                    const std::shared_ptr<const NamedModel>& model)
{
    std::vector<SearchPlan> plans;
    for (const bool isLearned : {false, true}) {
        if (settings.costs == (isLearned ? Costs::Plain : Costs::Learned))
            continue;
        for (const Engine engine : eachOf(settings.engines))
            plans.push_back({problem, settings.searchOptions(engine, *problem.map, model->model, isLearned),
                             settings.backward ? Loss::L1 : Loss::None,
                             isLearned ? std::shared_ptr<const Model>(model, &model->model) : nullptr});
    }
    return plans;
}

void startSearches(TaskGroup& tasks, Session& session, Session::Start start,
                   const std::vector<SearchPlan>& plans, const Settings& settings,
                   const std::shared_ptr<SteeringCache>& cache)
{
    const std::vector<RunId> ids = session.reset(static_cast<int>(plans.size()), start, true);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        tasks.start([&session, settings, cache, id = ids[index], plan = plans[index],
                     pacer = session.pacer()](const TaskLink& link) {
            RunFeed feed(link, session, id, true);
            SearchJob job = plan.job();
            job.cache = cache;
            search(link, feed, std::move(job), settings, pacer.get());
        });
    }
}

std::optional<TrainingStart> inspectRunFile(const std::filesystem::path& path)
{
    Run run;
    try {
        RunReader(path).readSome([&](Record record) {
            if (!run.start() || std::holds_alternative<TrainingStart>(record))
                run.append(std::move(record));
        });
    } catch (const InputError&) {
        if (!run.start()) // Later damage is reported when the run is loaded, up to it.
            throw;
    }
    return run.training();
}

void followRunFile(TaskGroup& tasks, Session& session, RunId id, const std::filesystem::path& path,
                   const std::function<void()>& onReplaced)
{
    tasks.start([&session, id, path, onReplaced](const TaskLink& link) {
        RunFeed feed(link, session, id, false);
        feed.setSource(path);
        RunReader reader(path);
        for (bool hasEnded = false; !hasEnded && !link.stop().stop_requested();) {
            std::vector<Record> records;
            bool hasMore = false;
            std::exception_ptr damage;
            try {
                hasMore = reader.readSome([&](Record record) { records.push_back(std::move(record)); });
            } catch (const InputError&) {
                damage = std::current_exception(); // The records before it still count.
            }
            hasEnded = !records.empty() && std::holds_alternative<RunEnd>(records.back());
            feed.push(std::move(records));
            if (damage)
                std::rethrow_exception(damage);
            if (hasMore || hasEnded)
                continue;
            feed.handOver();
            if (reader.wasReplaced())
                return link.post(onReplaced);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    });
}

} // namespace astarscope::ui
