#pragma once

#include "ui/common/notices.h"
#include "ui/model/file_opener.h"
#include "ui/model/inputs/active_model.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/inputs/map_list.h"
#include "ui/model/jobs/inspector.h"
#include "ui/model/jobs/job_control.h"
#include "ui/model/runs/player.h"
#include "ui/model/saver.h"
#include "ui/model/settings/device_watch.h"
#include "ui/model/settings/settings_store.h"

namespace astarscope::ui {

/// The window without its widgets: its parts, wired together. A part's tasks end before the parts above it.
struct Workbench {
    Workbench();

    Notices notices;
    SettingsStore settings;
    ActiveModel model;
    Session session;
    Player player{session};
    DeviceWatch devices;
    MapDocument document;
    MapList maps;
    Inspector inspector;
    JobControl jobs{session, player, document, settings, model, notices};
    FileOpener files{jobs, document, maps, settings, model};
    Saver saver{notices};
};

} // namespace astarscope::ui
