#pragma once

#include "ui/widgets/notice_bar.h"

namespace astarscope::ui {

class JobControl;
class MapDocument;
class Notices;
class SettingsStore;

/// Tells of errors and warnings until the user goes on, and offers a way out where there is one.
class ErrorBar : public NoticeBar {
    Q_OBJECT

public:
    ErrorBar(MapDocument& document, SettingsStore& settings, JobControl& jobs, Notices& notices);

private:
    void warn(const QStringList& warnings);
    void checkReading();

    MapDocument& m_document;
    SettingsStore& m_settings;
    JobControl& m_jobs;
};

} // namespace astarscope::ui
