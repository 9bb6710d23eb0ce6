#pragma once

#include <QWidget>

class QListWidget;

namespace astarscope::ui {

class ActiveModel;
class CompareControl;
class FileOpener;
class Notices;
class SettingsStore;
struct CompareChoices;

/// The data and the models of a comparison.
class CompareForm : public QWidget {
    Q_OBJECT

public:
    CompareForm(CompareControl& control, const ActiveModel& active, FileOpener& files,
                const SettingsStore& settings, Notices& notices);

private:
    QWidget* makeDataField();
    QWidget* makeSplitField();
    QWidget* makeModelButtons(const ActiveModel& active, FileOpener& files);
    QWidget* makeOptions(const SettingsStore& settings, Notices& notices);
    void showModels(const CompareChoices& choices);
    /// Calls `show` now and whenever the choices change.
    void keepUp(const std::function<void(const CompareChoices&)>& show);

    CompareControl& m_control;
    QListWidget* m_models;
};

} // namespace astarscope::ui
