#pragma once

#include "ui/model/jobs/forecaster.h"
#include "ui/model/jobs/job_control.h"

namespace astarscope {
class SteeringCache;
struct MapOptions;
} // namespace astarscope

namespace astarscope::ui {

class ActiveModel;
class MapDocument;
class Notices;
class SettingsStore;

/// Searches the open map, again after each edit.
class SearchControl : public JobControl {
    Q_OBJECT

public:
    SearchControl(MapDocument& document, SettingsStore& settings, ActiveModel& model, Notices& notices);

    bool showsDocument() const override { return m_showsDocument; }
    bool isRunning() const override { return JobControl::isRunning() || m_editTimer.isActive(); }
    Problem problemInFocus() const override;

    /// Whether the searches on show were made with other settings than those in force.
    bool hasPendingSettings() const;
    /// Of the next searches, while the settings are pending.
    const Forecaster& forecaster() const { return m_forecaster; }

    void run() override;
    void retry(int index, const Settings& settings) override;
    void stop() override;
    void follow(const QStringList& runFiles, const std::function<void()>& onReplaced) override;
    void reread(const MapOptions& options);

private:
    void forecastNext();
    void search(Session::Start start);
    void followEdits();
    void warnOfModel();

    MapDocument& m_document;
    SettingsStore& m_settings;
    ActiveModel& m_model;
    Notices& m_notices;
    Settings m_settingsOfRuns;
    std::shared_ptr<SteeringCache> m_steeringCache;
    bool m_showsDocument = false;
    QTimer m_editTimer;
    QElapsedTimer m_sinceSearch;
    Forecaster m_forecaster;
};

} // namespace astarscope::ui
