#pragma once

#include "ui/widgets/notice_bar.h"

namespace astarscope::ui {

class DeviceWatch;
class JobControl;
class MapDocument;
class Session;
class SettingsStore;

/// Says what the settings will do to memory, and afterwards what they did.
class VerdictBar : public NoticeBar {
    Q_OBJECT

public:
    VerdictBar(Session& session, MapDocument& document, DeviceWatch& devices, SettingsStore& settings,
               JobControl& jobs);

signals:
    void exampleWanted();

private:
    void refresh();
    void showForecast();
    void showRuns();

    Session& m_session;
    MapDocument& m_document;
    DeviceWatch& m_devices;
    SettingsStore& m_settings;
    JobControl& m_jobs;
};

} // namespace astarscope::ui
