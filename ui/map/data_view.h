#pragma once

class QWidget;

namespace astarscope::ui {

class DataPreview;

/// A training's data before anything runs: its split, sample problems with their targets, and what was
/// skipped.
QWidget* makeDataView(const DataPreview& preview);

} // namespace astarscope::ui
