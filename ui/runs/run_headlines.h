#pragma once

#include "ui/widgets/headline_board.h"

namespace astarscope::ui {

class Forecaster;
class JobControl;
class SettingsStore;

/// A headline for each run of a session, with the best remedy for one that runs out. A click puts it in
/// focus.
class RunHeadlines : public HeadlineBoard {
    Q_OBJECT

public:
    /// `finish` may change the runs' rows, and add some whose button starts a job.
    RunHeadlines(JobControl& jobs, const SettingsStore& settings,
                 std::function<void(std::vector<Row>&)> finish = {});

    void refresh();
    /// Shows its forecasts under the runs, with a button that starts their jobs.
    void addForecasts(const Forecaster& forecaster, const QString& offer);

private:
    JobControl& m_jobs;
    const SettingsStore& m_settings;
    std::function<void(std::vector<Row>&)> m_finish;
    const Forecaster* m_forecaster = nullptr;
    QString m_offer;
    int m_firstShown = 0;
};

} // namespace astarscope::ui
