#include "ui/window/error_bar.h"

#include "ui/common/wording.h"
#include "ui/model/workbench.h"

namespace astarscope::ui {

ErrorBar::ErrorBar(Workbench& workbench) : m_workbench(workbench)
{
    setAccessibleName("Errors");
    connect(&workbench.notices, &Notices::failed, this,
            [this](const QString& message) { setNotice(Tone::Failure, "Error: " + message); });
    connect(&workbench.notices, &Notices::deviceFailed, this,
            [this](const QString& message, const std::function<void()>& retry) {
                setNotice(Tone::Failure, "The GPU failed: " + message, "Use the CPU", [this, retry] {
                    m_workbench.settings.change([](Settings& settings) { settings.device = "cpu"; });
                    retry();
                });
            });
    connect(&workbench.notices, &Notices::warned, this, &ErrorBar::warn);
    connect(&workbench.document, &MapDocument::opened, this, &ErrorBar::checkReading);
    connect(&workbench.settings, &SettingsStore::changed, this, &QWidget::hide);
    connect(&workbench.mode, &ModeSwitch::changed, this, &QWidget::hide);
    connect(&workbench.search, &JobControl::runsReplaced, this, &QWidget::hide);
    connect(&workbench.training, &JobControl::runsReplaced, this, &QWidget::hide);
    connect(&workbench.comparison, &JobControl::runsReplaced, this, &QWidget::hide);
    connect(&workbench.comparison, &CompareControl::choicesChanged, this, [this] {
        if (m_workbench.mode.get() == Mode::Compare) // A training changes them too, by offering its model.
            hide();
    });
}

void ErrorBar::warn(const QStringList& warnings)
{
    constexpr qsizetype mostShown = 2;
    setNotice(Tone::Warning,
              "Warning: " + warnings.mid(0, mostShown).join("; ") +
                  (warnings.size() > mostShown ? textOf("; and ", warnings.size() - mostShown, " more")
                                               : QString()));
    setToolTip(toolTipOf(warnings.mid(0, 40).join("; ")));
}

void ErrorBar::checkReading()
{
    const MapDocument& document = m_workbench.document;
    const QStringList warnings = textsOf(document.reading().warnings);
    if (!document.hasEnds()) {
        setNotice(Tone::Warning,
                  textOf("No cell of ", document.problem().name,
                         " is free. Its walls and free space may be the other way round."),
                  "Invert", [this] {
                      MapOptions options = m_workbench.document.options();
                      options.invert = !options.invert;
                      m_workbench.search.reread(options);
                  });
    } else if (!warnings.isEmpty()) {
        warn(warnings);
    }
}

} // namespace astarscope::ui
