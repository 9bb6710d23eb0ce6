#pragma once

#include "ui/common/notices.h"
#include "ui/model/comparison/compare_control.h"
#include "ui/model/examples.h"
#include "ui/model/file_opener.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/inputs/map_list.h"
#include "ui/model/inputs/training_data.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/jobs/profile_control.h"
#include "ui/model/jobs/search_control.h"
#include "ui/model/jobs/training_control.h"
#include "ui/model/saver.h"
#include "ui/model/settings/device_watch.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

/// The window without its widgets: its parts, wired together. A part's tasks end before the parts above it.
struct Workbench {
    Workbench();

    JobControl& jobsInFront();
    Inspector& inspectorInFront();
    std::vector<Session*> sessions();

    /// Whether stop() would stop anything.
    bool isBusy();
    /// Calls `notify` whenever that may have changed.
    void onBusyChanged(QObject* view, const std::function<void()>& notify) const;
    /// Interrupts an export, or else the long work of the screen in front.
    void stop();
    /// What closing the window would lose, in sentences; empty if nothing.
    QString workAtRisk() const;
    /// Has every view show its part anew.
    void refreshViews();

    Notices notices;
    ModeSwitch mode;
    SettingsStore settings;
    ActiveModel model;
    DeviceWatch devices;
    MapDocument document;
    MapList maps;
    DataPreview data{settings};
    SearchControl search{document, settings, model, notices};
    TrainingControl training{settings, notices};
    ProfileControl profiles;
    CompareControl comparison{settings, notices};
    Inspector searchInspector;
    Inspector trainingInspector;
    Inspector idleInspector; ///< For the screens whose runs are not the active model's.
    FileOpener files{*this};
    Examples examples{*this};
    Saver saver{notices};
};

} // namespace astarscope::ui
