#pragma once

#include <QWidget>

class QFormLayout;
class QLabel;
class QProgressBar;

namespace astarscope::ui {

class JobControl;
class MapDocument;
class Notices;
class Session;
class SettingsStore;

/// Sets up a training, starts and stops it, and tells how it goes.
class TrainingPanel : public QWidget {
    Q_OBJECT

public:
    TrainingPanel(Session& session, MapDocument& document, SettingsStore& settings, JobControl& jobs,
                  Notices& notices);

signals:
    void exampleWanted();

private:
    void addControls(QFormLayout& form);
    void addPaths(QFormLayout& form);
    void addReading(QFormLayout& form);
    void showProgress();

    Session& m_session;
    MapDocument& m_document;
    SettingsStore& m_settings;
    JobControl& m_jobs;
    QProgressBar* m_progress;
    QLabel* m_scores;
};

} // namespace astarscope::ui
