#include "ui/model/jobs/run_tasks.h"

#include "core/base/stopwatch.h"
#include "core/jobs/search_job.h"
#include "core/runs/run_reader.h"
#include "ui/model/runs/pacer.h"
#include "ui/model/runs/run_feed.h"

namespace astarscope::ui {
namespace {

void search(const TaskLink& link, RunFeed& feed, const Problem& problem, const Settings& settings,
            Engine engine, const std::shared_ptr<const Model>& model,
            const std::shared_ptr<GuideCache>& guideCache, Pacer* pacer)
{
    SearchJob job{.search = {.mapName = problem.name,
                             .map = *problem.map,
                             .endpoints = problem.endpoints,
                             .options = settings.searchOptions(engine),
                             .loss = settings.backward ? Loss::L1 : Loss::None,
                             .demonstration = problem.demonstratedCells()},
                  .model = model,
                  .guideCache = guideCache};
    if (problem.heuristic && (!model || model->kind() != EncoderKind::Guide))
        job.search.heuristic = *problem.heuristic;
    if (model && model->architecture().isExact && !settings.search.contains("g-ratio"))
        job.search.options.gRatio = 1;
    if (pacer) {
        job.pace = [&](std::int32_t reached) {
            feed.handOver();
            return pacer->awaitBeyond(reached, link.stop());
        };
    }
    const JobDevice place(settings);
    CachingAllocator allocator(place.device, place.budget);
    const Stopwatch stopwatch;
    const auto sink = [&](std::vector<Record> records) {
        feed.push(std::move(records));
        // A quick search arrives whole, so the map does not flicker while an end is dragged.
        if (stopwatch.seconds() > 0.04)
            feed.handOver();
    };
    runSearchJob(job, place.device, allocator, sink, link.stop());
}

} // namespace

JobDevice::JobDevice(const Settings& settings)
    : chosen(chooseDevice(settings.device)),
      device(*chosen.device),
      budget(settings.budget ? *settings.budget : defaultBudget(device))
{
}

void startSearches(TaskGroup& tasks, Session& session, Session::Start start, const Problem& problem,
                   const Settings& settings, const std::shared_ptr<const NamedModel>& model,
                   const std::shared_ptr<GuideCache>& guideCache)
{
    std::vector<std::shared_ptr<const Model>> planners; // Null for plain A*.
    if (settings.costs != Costs::Learned)
        planners.emplace_back();
    if (settings.costs != Costs::Plain)
        planners.emplace_back(model, &model->model);
    const std::vector<Engine> engines = eachOf(settings.engines);

    const std::vector<RunId> ids =
        session.reset(static_cast<int>(planners.size() * engines.size()), start, true);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        tasks.start([&session, problem, settings, guideCache, id = ids[index],
                     engine = engines[index % engines.size()], planner = planners[index / engines.size()],
                     pacer = session.pacer()](const TaskLink& link) {
            RunFeed feed(link, session, id, true);
            search(link, feed, problem, settings, engine, planner, guideCache, pacer.get());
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
