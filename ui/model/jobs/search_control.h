#pragma once

#include "ui/model/jobs/job_control.h"

namespace astarscope {
class GuideCache;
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
    /// What the encoder of the next search would reserve: 0 if it has none, and unset while that is worked
    /// out.
    std::optional<std::int64_t> nextEncoderBytes() const { return m_nextEncoderBytes; }

    void run() override;
    void retry(int index, const Settings& settings) override;
    void stop() override;
    void follow(const QStringList& runFiles, const std::function<void()>& onReplaced) override;
    void reread(const MapOptions& options);

signals:
    void forecastChanged();

private:
    void forecastEncoder();
    void search(Session::Start start);
    void followEdits();
    void warnOfModel();

    MapDocument& m_document;
    SettingsStore& m_settings;
    ActiveModel& m_model;
    Notices& m_notices;
    Settings m_settingsOfRuns;
    std::shared_ptr<GuideCache> m_guideCache;
    bool m_showsDocument = false;
    QTimer m_editTimer;
    QElapsedTimer m_sinceSearch;
    std::optional<std::int64_t> m_nextEncoderBytes;
    TaskGroup m_forecasting;
};

} // namespace astarscope::ui
