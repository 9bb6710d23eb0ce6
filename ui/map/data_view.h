#pragma once

#include <QWidget>

class QLabel;
class QListWidget;

namespace astarscope::ui {

class BarList;
class DataPreview;

/// A training's data before anything runs: its split, sample problems with their targets, and what was
/// skipped.
class DataView : public QWidget {
    Q_OBJECT

public:
    explicit DataView(const DataPreview& preview);

private:
    void refresh();

    const DataPreview& m_preview;
    QLabel* m_summary;
    QWidget* m_content;
    std::array<BarList*, 3> m_split;
    QWidget* m_samples;
    QLabel* m_skippedHeading;
    QListWidget* m_skipped;
};

} // namespace astarscope::ui
