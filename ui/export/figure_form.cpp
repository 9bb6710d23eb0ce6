#include "ui/export/figure_form.h"

#include "ui/common/wording.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace astarscope::ui {
namespace {

constexpr std::array limitMembers{&PlotScales::xMin, &PlotScales::xMax, &PlotScales::yMin, &PlotScales::yMax};

QString titleOf(const FigureRuns& runs, const std::string& plot)
{
    if (plot == "map" || plot == "all")
        return plot == "map" ? "Map" : "All panels";
    QStringList titles;
    for (const ChartKind* kind : runs.chartsOf(plot))
        titles << (titles.isEmpty() ? kind->title : kind->title.toLower());
    return titles.join(" and ");
}

} // namespace

template <class Value>
QDoubleSpinBox* FigureForm::addNumber(QFormLayout& form, const QString& name, Bounds bounds,
                                      const QString& unit, Value& value, const QString& help)
{
    constexpr bool mayBeAutomatic = !std::is_arithmetic_v<Value>;
    auto* const box = new QDoubleSpinBox;
    box->setDecimals(bounds.highest > 100 ? 0 : 1);
    box->setSingleStep(bounds.highest > 10 ? 1 : 0.2);
    box->setRange(bounds.lowest - (mayBeAutomatic ? 1 : 0), bounds.highest);
    box->setSpecialValueText(mayBeAutomatic ? "Automatic" : QString());
    box->setValue(std::optional<double>(value).value_or(box->minimum()));
    box->setSuffix(' ' + unit);
    box->setKeyboardTracking(false);
    addRow(form, name, box, help);
    const auto take = [box, &value] {
        value = mayBeAutomatic && box->value() == box->minimum() ? Value() : Value(box->value());
    };
    take(); // The box has brought it within its bounds.
    connect(box, &QDoubleSpinBox::valueChanged, this, take);
    connect(box, &QDoubleSpinBox::valueChanged, this, &FigureForm::changed);
    return box;
}

FigureForm::FigureForm(const FigureRuns& runs, const QStringList& names, FigureOptions options)
    : m_runs(runs), m_options(std::move(options))
{
    makeColumn(this, {.spacing = formSpacing},
               {makeContentFields(names), makeSizeFields(),
                m_axisFields = new Fold("Series and axes", {makeAxisFields()})});
    showFieldsOfPlot();
}

QWidget* FigureForm::makeContentFields(const QStringList& names)
{
    QFormLayout& form = *makeForm(new QWidget);
    m_plot = new QComboBox;
    for (const std::string& plot : plotNames()) {
        if (m_runs.has(plot))
            m_plot->addItem(titleOf(m_runs, plot), textOf(plot));
    }
    m_plot->setCurrentIndex(std::max(
        0, m_plot->findData(textOf(m_runs.has(m_options.plot) ? m_options.plot : m_runs.usualPlot()))));
    connect(m_plot, &QComboBox::activated, this, &FigureForm::showFieldsOfPlot);
    addRow(form, "Plot", m_plot, "Maps are exported with their layers, at the cursor's step.");
    m_everyMap = new QCheckBox("Every run's map, in a row");
    m_everyMap->setChecked(true);
    connect(m_everyMap, &QCheckBox::clicked, this, &FigureForm::changed);
    addRow(form, m_everyMap->text(), m_everyMap, "Otherwise only that of the run in focus.");
    addRow(form, "Title", m_title = makeLine("Title", "None", "It stands above the figure."));
    m_title->setText(textOf(m_options.title));
    for (const QString& name : names) {
        const QString label = QString("Name %1").arg(m_names.size() + 1);
        m_names << makeLine(label, name, "What this run is called, in the figure and in the window.");
        addRow(form, label, m_names.back());
    }
    return form.parentWidget();
}

QWidget* FigureForm::makeSizeFields()
{
    QFormLayout& form = *makeForm(new QWidget);
    QDoubleSpinBox* const width =
        addNumber(form, "Width", sideBoundsMm, "mm", m_options.widthMm, "Text keeps its size at any width.");
    const auto preset = [width](const QString& text, double millimetres) {
        auto* const button = new QPushButton(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, width, [=] { width->setValue(millimetres); });
        return button;
    };
    form.addRow(inRow({preset("One column", 89), preset("Two columns", 183)}));
    addNumber(form, "Height", sideBoundsMm, "mm", m_options.heightMm, "Automatic follows the width.");
    addNumber(form, "Font size", fontSizeBoundsPt, "pt", m_options.fontSizePt,
              "Automatic is 7 for one column, and 8 for two.");
    addNumber(form, "Line width", lineWidthBoundsPt, "pt", m_options.lineWidthPt,
              "Of the main lines; the others keep in proportion.");
    addNumber(form, "Resolution", resolutionBounds, "dpi", m_options.dotsPerInch,
              "Of a PNG, and of the map in a PDF or an SVG.");
    return form.parentWidget();
}

QWidget* FigureForm::makeAxisFields()
{
    QFormLayout& form = *makeForm(new QWidget);
    const std::array names{"x from", "x to", "y from", "y to"};
    for (std::size_t index = 0; index < names.size(); ++index) {
        m_limits.at(index) = makeLine(names.at(index), index % 2 == 0 ? "From" : "To",
                                      index < 2 ? "A step, an epoch or a percentage."
                                                : "A size such as 300 MiB, or a number.");
        if (const std::optional<double> limit = m_options.scales.*limitMembers.at(index))
            m_limits.at(index)->setText(textOf(std::llround(*limit)));
    }
    addRow(form, "x axis", inRow({m_limits[0], m_limits[1]}));
    addRow(form, "y axis", inRow({m_limits[2], m_limits[3]}));
    form.addRow(withRole("muted", makeNote("With no series ticked, the usual ones are drawn.")));
    for (const ChartKind* kind : m_runs.chartsOf("all")) {
        for (const std::string& key : kind->series) {
            if (m_series.contains(key))
                continue;
            form.addRow(m_series[key] = new QCheckBox(capitalised(textOf(key))));
            connect(m_series[key], &QCheckBox::clicked, this, &FigureForm::changed);
        }
    }
    return form.parentWidget();
}

QLineEdit* FigureForm::makeLine(const QString& name, const QString& placeholder, const QString& help)
{
    auto* const line = new QLineEdit;
    line->setPlaceholderText(placeholder);
    describeField(line, name, help);
    connect(line, &QLineEdit::textEdited, this, &FigureForm::changed);
    return line;
}

void FigureForm::showFieldsOfPlot()
{
    const std::string plot = m_plot->currentData().toString().toStdString();
    std::set<std::string> series;
    for (const ChartKind* kind : m_runs.chartsOf(plot))
        series.insert(kind->series.begin(), kind->series.end());
    for (const auto& [key, box] : m_series)
        box->setVisible(series.contains(key));
    m_axisFields->setVisible(!series.empty());
    m_everyMap->setVisible(plot == "map" && m_runs.searches.size() > 1 && !m_runs.shading);
    emit changed();
}

FigureOptions FigureForm::options() const
{
    FigureOptions chosen = m_options;
    chosen.plot = m_plot->currentData().toString().toStdString();
    chosen.title = m_title->text().toStdString();
    chosen.showsEveryMap = m_everyMap->isChecked();
    chosen.series.clear();
    for (const auto& [key, box] : m_series) {
        if (box->isChecked() && !box->isHidden())
            chosen.series.insert(key);
    }
    for (std::size_t index = 0; index < m_limits.size(); ++index) {
        const QString text = m_limits.at(index)->text().trimmed();
        chosen.scales.*limitMembers.at(index) =
            text.isEmpty() ? std::nullopt : std::optional(parseLimit(text.toStdString()));
    }
    return chosen;
}

QStringList FigureForm::names() const
{
    QStringList names;
    for (const QLineEdit* line : m_names)
        names << textOf(line->text().trimmed().toStdString());
    return names;
}

} // namespace astarscope::ui
