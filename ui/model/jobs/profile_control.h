#pragma once

#include "core/runs/profiles/stretches.h"
#include "ui/model/jobs/job_control.h"

#include <filesystem>

namespace astarscope::ui {

/// Fills the Profile screen with traced runs and snapshots, and keeps their lines and verdicts up to date.
class ProfileControl : public JobControl {
    Q_OBJECT

public:
    /// A run file to follow, or else a run that has been read.
    struct Source {
        QString name;
        std::filesystem::path file;
        std::shared_ptr<Run> run;
        std::shared_ptr<const Explanation> explanation; ///< Of a snapshot, where it takes a while.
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

    const StretchChoice& choice() const { return m_choice; }
    void choose(const StretchChoice& choice);

private:
    void catchUp();

    StretchChoice m_choice;
    QTimer m_pause; ///< Between two looks at runs that are still growing.
    std::int64_t m_seenRevision = -1;
    std::optional<std::size_t> m_seenDetail;
};

} // namespace astarscope::ui
