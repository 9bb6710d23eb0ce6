#include "ui/window/error_bar.h"

#include "ui/common/wording.h"
#include "ui/model/workbench.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace astarscope::ui {

ErrorBar::ErrorBar(Workbench& workbench)
    : m_workbench(workbench), m_label(makeNote()), m_offer(new QPushButton)
{
    setAccessibleName("Errors");
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_offer->setObjectName("offer");
    connect(m_offer, &QPushButton::clicked, this, [this] {
        const auto accept = m_accept; // It may replace the notice.
        accept();
    });
    QAction* const dismiss = makeAction(this, "Dismiss", {}, [this] { hide(); });
    dismiss->setIcon(iconOf(icons::close));
    makeRow(this, {.margins = {42, 5, 8, 5}}, {{m_label, 1}, m_offer, makeButton(dismiss)});
    hide();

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

QString ErrorBar::text() const
{
    return m_label->text();
}

void ErrorBar::setNotice(Tone tone, const QString& text, const QString& offer, std::function<void()> accept)
{
    m_tone = tone;
    m_label->setText(text);
    setToolTip({});
    m_offer->setText(offer);
    m_offer->setVisible(!offer.isEmpty());
    m_accept = std::move(accept);
    show();
    update();
}

void ErrorBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours().tinted(colours().of(m_tone), 0.14F));
    iconOf(m_tone).paint(&painter, {14, height() / 2 - 10, 20, 20});
}

} // namespace astarscope::ui
