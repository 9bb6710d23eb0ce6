#pragma once

class QWidget;

namespace astarscope::ui {

class ActiveModel;
class CompareControl;
class FileOpener;
class Notices;
class SettingsStore;

/// The data and the models of a comparison.
QWidget* makeCompareForm(CompareControl& control, const ActiveModel& active, FileOpener& files,
                         const SettingsStore& settings, Notices& notices);

/// The planners' scores with their intervals, or the differences from the first. Choosing a row turns to that
/// planner's worst problems.
QWidget* makePlannerTable(CompareControl& control);

/// The problems on which one planner did worst. Choosing one shows its maps.
QWidget* makeWorstProblems(CompareControl& control);

} // namespace astarscope::ui
