#pragma once

#include "core/device/devices.h"
#include "core/memory/caching_allocator.h"
#include "ui/common/task_group.h"
#include "ui/model/inputs/problem.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/settings.h"

#include <filesystem>

// The background tasks that fill a session with searches and with run files.
namespace astarscope {
class SteeringCache;
struct SearchJob;
} // namespace astarscope

namespace astarscope::ui {

/// The device that the settings ask for, with an allocator under their budget. Throws DeviceError.
struct JobDevice {
    explicit JobDevice(const Settings& settings);

    ChosenDevice chosen;
    Device& device;
    CachingAllocator allocator;
};

/// One search of the Search screen. Unlike its job, it is cheap to copy.
struct SearchPlan {
    Problem problem;
    SearchOptions options;
    Loss loss = Loss::None;
    std::shared_ptr<const Model> model;

    SearchJob job() const;
};

/// One for each planner and engine of the settings.
std::vector<SearchPlan> searchesFor(const Problem& problem, const Settings& settings,
                                    const std::shared_ptr<const NamedModel>& model);

/// Resets the session, and starts each search as a new run in it.
void startSearches(TaskGroup& tasks, Session& session, Session::Start start,
                   const std::vector<SearchPlan>& plans, const Settings& settings,
                   const std::shared_ptr<SteeringCache>& cache);

/// Throws unless the file starts as a run that this version can read. Returns a training's start.
std::optional<TrainingStart> inspectRunFile(const std::filesystem::path& path);

/// Reads a run file up to its end, waiting for that if need be. Calls `onReplaced` if another takes its path.
void followRunFile(TaskGroup& tasks, Session& session, RunId id, const std::filesystem::path& path,
                   const std::function<void()>& onReplaced);

} // namespace astarscope::ui
