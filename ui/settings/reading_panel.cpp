#include "ui/settings/reading_panel.h"

#include "ui/common/notices.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/jobs/job_control.h"
#include "ui/settings/setting_fields.h"

#include <QFormLayout>
#include <QLabel>
#include <QSlider>

namespace astarscope::ui {
namespace {

constexpr int thresholdSteps = 100;

QString describe(const MapReading& reading, const OccupancyMap& map)
{
    std::string text = concat(map.size, ", ", reading.format, ".",
                              reading.rule.empty() ? "" : concat(" Read by ", reading.rule, "."));
    if (reading.frame)
        text += concat(" A cell is ", reading.frame->cell.x, " m wide.");
    for (const std::string& warning : reading.warnings)
        text += concat(" Warning: ", warning, ".");
    return textOf(text);
}

} // namespace

ReadingPanel::ReadingPanel(MapDocument& document, JobControl& jobs, Notices& notices)
    : m_document(document),
      m_jobs(jobs),
      m_notices(notices),
      m_form(makeForm(this)),
      m_description(new QLabel),
      m_invert(new QCheckBox(tr("Invert"))),
      m_unknownIsFree(new QCheckBox(tr("Unknown is free"))),
      m_usesThreshold(new QCheckBox(tr("Threshold"))),
      m_threshold(new QSlider(Qt::Horizontal)),
      m_size(new QLineEdit),
      m_array(new QComboBox),
      m_index(new QSpinBox)
{
    m_description->setObjectName("reading");
    m_description->setTextFormat(Qt::PlainText);
    m_description->setWordWrap(true);
    m_threshold->setRange(0, thresholdSteps);
    m_threshold->setValue(thresholdSteps / 2);
    m_form->addRow(m_description);
    addRow(*m_form, tr("Invert"), m_invert, tr("Free cells and walls change places."));
    addRow(*m_form, tr("Unknown is free"), m_unknownIsFree, tr("Otherwise unknown cells are walls."));
    describeField(m_usesThreshold, tr("Use a threshold"),
                  tr("Decide by one brightness, in place of the format's rule."));
    describeField(m_threshold, tr("Threshold"), tr("The least brightness that is free."));
    m_form->addRow(m_usesThreshold, m_threshold);
    addRow(*m_form, tr("Resize"), m_size, tr("A size like 400x200. Thin walls are kept."));
    addRow(*m_form, tr("Array"), m_array, tr("Which array of the archive."));
    addRow(*m_form, tr("Map"), m_index, tr("Which map of the stack, counted from 0."));

    for (const QCheckBox* box : {m_invert, m_unknownIsFree, m_usesThreshold})
        connect(box, &QCheckBox::clicked, this, &ReadingPanel::apply);
    connect(m_threshold, &QSlider::valueChanged, this, [this] {
        m_usesThreshold->setChecked(true);
        apply();
    });
    connect(m_size, &QLineEdit::editingFinished, this, &ReadingPanel::apply);
    connect(m_array, &QComboBox::activated, this, [this] {
        const QSignalBlocker blocker(m_index);
        m_index->setValue(0);
        apply();
    });
    connect(m_index, &QSpinBox::valueChanged, this, &ReadingPanel::apply);
    // The fields go back to what holds when a reading fails, or is not yet agreed to.
    connect(&document, &MapDocument::opened, this, &ReadingPanel::showReading);
    connect(&document, &MapDocument::failed, this, &ReadingPanel::showReading);
    connect(&notices, &Notices::asked, this, &ReadingPanel::showReading);
    showReading();
}

void ReadingPanel::showReading()
{
    const MapDocument& document = m_document;
    const MapOptions& options = document.options();
    const MapReading& reading = document.reading();
    const std::array blockers{QSignalBlocker(m_threshold), QSignalBlocker(m_index)};
    setEnabled(!document.path().isEmpty());
    m_description->setText(document.problem().map ? textOf(document.problem().name, ": ") +
                                                        describe(reading, *document.problem().map)
                                                  : tr("No map is open."));
    m_invert->setChecked(options.invert);
    m_unknownIsFree->setChecked(options.unknownIsFree);
    m_usesThreshold->setChecked(options.threshold.has_value());
    if (options.threshold && !m_threshold->isSliderDown())
        m_threshold->setValue(qRound(*options.threshold * thresholdSteps));
    m_size->setText(options.resize ? textOf(*options.resize) : QString());
    m_size->setPlaceholderText(
        document.problem().map && !options.resize ? textOf(document.problem().map->size) : QString());
    m_array->clear();
    m_array->addItem(tr("Automatic"));
    for (const std::string& name : reading.arrays) {
        m_array->addItem(textOf(name));
        if (name == options.array)
            m_array->setCurrentIndex(m_array->count() - 1);
    }
    m_index->setMaximum(static_cast<int>(std::min<std::int64_t>(reading.count, maxMapCells) - 1));
    m_index->setValue(static_cast<int>(options.index));
    m_form->setRowVisible(m_array, reading.arrays.size() > 1);
    m_form->setRowVisible(m_index, reading.count > 1);
}

void ReadingPanel::apply()
{
    const MapDocument& document = m_document;
    MapOptions options{.invert = m_invert->isChecked(),
                       .unknownIsFree = m_unknownIsFree->isChecked(),
                       .index = m_index->value()};
    if (m_usesThreshold->isChecked())
        options.threshold = 1.0 * m_threshold->value() / thresholdSteps;
    if (m_array->currentIndex() > 0)
        options.array = document.reading().arrays.at(m_array->currentIndex() - 1);
    try {
        if (!m_size->text().trimmed().isEmpty())
            options.resize = parseGridSize(m_size->text().toStdString());
    } catch (const InputError& error) {
        emit m_notices.failed(plainText(error.what()));
        return;
    }
    if (options != document.options() || document.isReading())
        m_jobs.reread(options);
}

} // namespace astarscope::ui
