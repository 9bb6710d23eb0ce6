#include "ui/export/export_dialog.h"

#include "ui/common/wording.h"
#include "ui/export/figure.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/forms.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace astarscope::ui {

ExportDialog::ExportDialog(QWidget* parent, FigureRuns runs, const FigureOptions& options)
    : QDialog(parent),
      m_runs(std::move(runs)),
      m_given(options),
      m_panel(new QComboBox),
      m_width(new QDoubleSpinBox),
      m_height(new QDoubleSpinBox),
      m_lineWidth(new QDoubleSpinBox),
      m_resolution(new QSpinBox),
      m_preview(new QLabel)
{
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_preview->setAccessibleName(tr("Preview"));
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setFixedSize(700, 520);
    m_preview->setFrameShape(QFrame::StyledPanel);

    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            &ExportDialog::copyWanted);
    QPushButton* const save = buttons->addButton(tr("Save…"), QDialogButtonBox::ActionRole);
    connect(save, &QPushButton::clicked, this, &ExportDialog::askForFile);

    auto* const grid = new QGridLayout(this);
    grid->addLayout(makeFields(), 0, 0);
    grid->addWidget(m_preview, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);
    save->setDefault(true);
    showPreview();
}

QLayout* ExportDialog::makeFields()
{
    const std::array titles{tr("Memory per step"), tr("Memory per epoch"), tr("Loss and scores"), tr("Map"),
                            tr("All panels")};
    for (const Panel panel : enumValues<Panel>()) {
        if (m_runs.has(panel))
            m_panel->addItem(titles.at(static_cast<std::size_t>(panel)), static_cast<int>(panel));
    }
    m_panel->setCurrentIndex(
        std::max(0, m_panel->findData(static_cast<int>(m_given.panel.value_or(m_runs.usualPanel())))));
    connect(m_panel, &QComboBox::activated, this, &ExportDialog::showPreview);

    auto* const form = new QFormLayout;
    addRow(*form, tr("Panel"), m_panel, tr("The map is exported with its layers, at the cursor's step."));
    const auto add = [&](const QString& name, QDoubleSpinBox* box, Bounds bounds, double value,
                         const QString& unit, const QString& help) {
        box->setDecimals(bounds.highest > 100 ? 0 : 1);
        box->setSingleStep(bounds.highest > 100 ? 1 : 0.2);
        box->setRange(bounds.lowest, bounds.highest);
        box->setValue(value);
        box->setSuffix(' ' + unit);
        box->setKeyboardTracking(false);
        addRow(*form, name, box, help);
        connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::showPreview);
    };
    add(tr("Width"), m_width, sideBoundsMm, m_given.widthMm, "mm", tr("Text keeps its size at any width."));
    for (const auto& [text, width] :
         {std::pair{tr("One column: 89 mm"), 89}, std::pair{tr("Two columns: 183 mm"), 183}}) {
        auto* const preset = new QPushButton(text);
        connect(preset, &QPushButton::clicked, this,
                [this, millimetres = width] { m_width->setValue(millimetres); });
        form->addRow(QString(), preset);
    }
    m_height->setSpecialValueText(tr("Automatic"));
    add(tr("Height"), m_height, {sideBoundsMm.lowest - 1, sideBoundsMm.highest}, m_given.heightMm.value_or(0),
        "mm", tr("Automatic follows the width."));
    add(tr("Line width"), m_lineWidth, lineWidthBoundsPt, m_given.lineWidthPt, "pt",
        tr("Of the main lines; the others keep in proportion."));
    m_resolution->setRange(qRound(resolutionBounds.lowest), qRound(resolutionBounds.highest));
    m_resolution->setValue(m_given.dotsPerInch);
    m_resolution->setSuffix(" dpi");
    addRow(*form, tr("Resolution"), m_resolution, tr("Of a PNG, and of the map in a PDF or an SVG."));
    return form;
}

FigureOptions ExportDialog::options() const
{
    FigureOptions chosen = m_given;
    chosen.panel = static_cast<Panel>(m_panel->currentData().toInt());
    chosen.widthMm = m_width->value();
    chosen.heightMm =
        m_height->value() > m_height->minimum() ? std::optional(m_height->value()) : std::nullopt;
    chosen.lineWidthPt = m_lineWidth->value();
    chosen.dotsPerInch = m_resolution->value();
    return chosen;
}

void ExportDialog::showPreview()
{
    FigureOptions forScreen = options();
    forScreen.dotsPerInch = qRound(96 * devicePixelRatioF());
    QImage image = renderImage(m_runs, forScreen);
    const QSize room = m_preview->contentsRect().size() * devicePixelRatioF();
    if (image.size().boundedTo(room) != image.size())
        image = image.scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(QPixmap::fromImage(image));
}

void ExportDialog::askForFile()
{
    const Panel panel = *options().panel;
    QStringList filters{tr("PNG image (*.png)"), tr("PDF figure (*.pdf)"), tr("SVG figure (*.svg)")};
    if (panel != Panel::Map)
        filters << tr("CSV table (*.csv)");
    if (panel != Panel::Epochs && panel != Panel::Loss && m_runs.onMap)
        filters << tr("Animated GIF (*.gif)");
    askToSave(this, tr("Export"), textOf(nameOf(panel)), filters, [this](const QString& path) {
        emit saveWanted(path);
        accept();
    });
}

} // namespace astarscope::ui
