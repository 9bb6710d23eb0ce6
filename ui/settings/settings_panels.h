#pragma once

#include <functional>

class QWidget;

namespace astarscope {
struct MapOptions;
}

namespace astarscope::ui {

class ActiveModel;
class DeviceWatch;
class Inspector;
class MapDocument;
class Notices;
class SettingsStore;

/// Chooses what of the model's inside is drawn on the map.
QWidget* makeModelPanel(Inspector& inspector, ActiveModel& model);

/// What defines a search: its ends and its settings.
QWidget* makeSearchPanel(SettingsStore& settings, MapDocument& document, Notices& notices);

/// Says how the open map was read, and asks for it to be read in other ways as they are chosen.
QWidget* makeReadingPanel(const MapDocument& document, Notices& notices,
                          const std::function<void(const MapOptions&)>& reread);

/// A training's data, its folder and its settings.
QWidget* makeTrainingPanel(SettingsStore& settings, const MapDocument& document, Notices& notices,
                           const std::function<void()>& openExample);

struct JobFieldChoices {
    bool hasEngine = true;
    ActiveModel* model = nullptr; ///< With one, there is a choice of planner, and of a learned one's model.
    std::function<void()> onPlannerChosen;
};

/// The few settings that decide most about a job, in a row.
QWidget* makeJobFields(SettingsStore& settings, const DeviceWatch& devices, Notices& notices,
                       const JobFieldChoices& offered = {});

} // namespace astarscope::ui
