#pragma once

#include <QStatusBar>

class QLabel;

namespace astarscope::ui {

class DeviceWatch;
class JobControl;
class MapDocument;
class Notices;
class Session;

/// Says what is on show and on which device, and gives the window its title.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Session& session, MapDocument& document, DeviceWatch& devices, JobControl& jobs,
              Notices& notices);

private:
    void refresh();

    Session& m_session;
    MapDocument& m_document;
    DeviceWatch& m_devices;
    JobControl& m_jobs;
    QLabel* m_subject;
    QLabel* m_device;
};

} // namespace astarscope::ui
