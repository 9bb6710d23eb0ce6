#include "ui/settings/settings_panels.h"

#include "core/formats/maps/reading_settings.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/settings/settings_form.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/forms.h"

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

namespace astarscope::ui {
namespace {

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

class ReadingPanel final : public QWidget {
public:
    ReadingPanel(const MapDocument& document, Notices& notices,
                 const std::function<void(const MapOptions&)>& reread)
        : m_document(document),
          m_settings(new SettingsForm(readingSettings().settings(), notices,
                                      [](const Setting& setting) { return setting.key != "array"; }))
    {
        m_description->setObjectName("reading");
        addRow(*m_stackForm, "Array", m_array, "Which array of the archive.");
        addRow(*m_stackForm, "Map", m_index, "Which map of the stack, counted from 0.");
        makeColumn(this, {.spacing = formSpacing}, {m_stackForm->parentWidget(), m_fold});

        connect(m_settings, &SettingsForm::edited, this, [this, reread](const SettingValues& values) {
            reread(readingSettings().with(values, {.index = m_index->value()}));
        });
        connect(m_array, &QComboBox::activated, this, [this, reread](int row) {
            MapOptions options = m_document.options();
            options.array = row > 0 ? m_document.reading().arrays.at(row - 1) : "";
            options.index = 0;
            reread(options);
        });
        connect(m_index, &QSpinBox::valueChanged, this, [this, reread](int index) {
            MapOptions options = m_document.options();
            options.index = index;
            reread(options);
        });
        // The fields go back to what holds when a reading fails, or is not yet agreed to.
        connect(&document, &MapDocument::opened, this, &ReadingPanel::showReading);
        connect(&document.tasks(), &TaskGroup::failed, this, &ReadingPanel::showReading);
        connect(&notices, &Notices::asked, this, &ReadingPanel::showReading);
        showReading();
    }

private:
    void showReading()
    {
        const MapOptions& options = m_document.options();
        const MapReading& reading = m_document.reading();
        const Problem& problem = m_document.problem();
        const QSignalBlocker blocker(m_index);
        setEnabled(!m_document.path().isEmpty());
        m_description->setText(problem.map ? textOf(problem.name, ": ") + describe(reading, *problem.map)
                                           : "No map is open.");
        m_settings->setValues(readingSettings().valuesOf(options));
        if (!reading.warnings.empty())
            m_fold->setOpen(true);
        m_stackForm->parentWidget()->setVisible(reading.arrays.size() > 1 || reading.count > 1);
        m_array->clear();
        m_array->addItem("Automatic");
        for (const std::string& name : reading.arrays) {
            m_array->addItem(textOf(name));
            if (name == options.array)
                m_array->setCurrentIndex(m_array->count() - 1);
        }
        m_index->setMaximum(static_cast<int>(std::min<std::int64_t>(reading.count, maxMapCells) - 1));
        m_index->setValue(static_cast<int>(options.index));
        m_stackForm->setRowVisible(m_array, reading.arrays.size() > 1);
        m_stackForm->setRowVisible(m_index, reading.count > 1);
    }

    const MapDocument& m_document;
    QLabel* m_description = withRole("muted", makeNote());
    SettingsForm* m_settings;
    QFormLayout* m_stackForm = makeForm(new QWidget(this));
    QComboBox* m_array = new QComboBox;
    QSpinBox* m_index = new QSpinBox;
    Fold* m_fold = new Fold("How the map is read", {m_settings, m_description});
};

} // namespace

QWidget* makeReadingPanel(const MapDocument& document, Notices& notices,
                          const std::function<void(const MapOptions&)>& reread)
{
    return new ReadingPanel(document, notices, reread);
}

} // namespace astarscope::ui
