#pragma once

#include "core/profiler/sources/traced_periods.h"
#include "ui/model/jobs/job_control.h"

#include <filesystem>

namespace astarscope::ui {

/// Fills the Profile screen with traced runs and snapshots, and keeps their lines and verdicts up to date.
class ProfileControl : public JobControl {
    Q_OBJECT

public:
    struct Device {
        std::shared_ptr<Run> run;
        std::shared_ptr<const Explanation> explanation; ///< Of a snapshot, where it takes a while.
    };

    /// A run file to follow, or else the devices of a file that has been read, the most urgent first.
    struct Source {
        QString name;
        std::filesystem::path file;
        std::vector<Device> devices;
    };

    /// For a background task. It gives nothing unless a file is a snapshot or a traced run. Throws Error.
    static std::vector<Source> read(const QStringList& paths);

    ProfileControl();

    /// Calls `onReplaced` if another file takes the path of one.
    void show(const std::vector<Source>& sources, const std::function<void()>& onReplaced);

    /// Shows the bundled example.
    void run() override;
    /// The window never runs a user's program, so no profile is offered a retry.
    void retry(int /*index*/, const Settings& /*settings*/) override {}

    const PeriodChoice& choice() const { return m_choice; }
    void choose(const PeriodChoice& choice);

    /// Those of the file in focus. One is on show at a time, since their events have nothing in common.
    std::span<const Device> devices() const;
    void chooseDevice(std::size_t device);

private:
    void showDevice(int index, const Source& source, std::size_t device);
    void seekPeak();
    void catchUp();

    std::map<RunId, Source> m_sources;
    PeriodChoice m_choice;
    QTimer m_pause; ///< Between two looks at runs that are still growing.
    std::int64_t m_seenRevision = -1;
    std::optional<std::size_t> m_seenSearch;
};

} // namespace astarscope::ui
