#pragma once

#include "core/device/devices.h"
#include "ui/common/task_group.h"
#include "ui/model/inputs/problem.h"
#include "ui/model/runs/session.h"
#include "ui/model/settings/settings.h"

#include <filesystem>

// The background tasks that fill a session with searches and with run files.
namespace astarscope {
class GuideCache;
}

namespace astarscope::ui {

/// The device and the budget that the settings ask for. Throws DeviceError.
struct JobDevice {
    explicit JobDevice(const Settings& settings);

    ChosenDevice chosen;
    Device& device;
    std::int64_t budget;
};

/// Resets the session, and starts a search for each of its new runs.
void startSearches(TaskGroup& tasks, Session& session, Session::Start start, const Problem& problem,
                   const Settings& settings, const std::shared_ptr<const NamedModel>& model,
                   const std::shared_ptr<GuideCache>& guideCache);

/// Throws unless the file starts as a run that this version can read. Returns a training's start.
std::optional<TrainingStart> inspectRunFile(const std::filesystem::path& path);

/// Reads a run file up to its end, waiting for that if need be. Calls `onReplaced` if another takes its path.
void followRunFile(TaskGroup& tasks, Session& session, RunId id, const std::filesystem::path& path,
                   const std::function<void()>& onReplaced);

} // namespace astarscope::ui
