#include "ui/export/export_dialog.h"

#include "ui/common/wording.h"
#include "ui/export/export.h"
#include "ui/export/figure.h"
#include "ui/export/figure_form.h"
#include "ui/model/comparison/standings.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/forms.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>

namespace astarscope::ui {
namespace {

class ExportDialog final : public QDialog {
public:
    ExportDialog(QWidget* parent, FigureRuns runs, const NamedRuns& ofSession, const FigureOptions& options,
                 ExportWanted exportWanted)
        : QDialog(parent), m_runs(std::move(runs)), m_exportWanted(std::move(exportWanted))
    {
        setWindowTitle("Export");
        setAttribute(Qt::WA_DeleteOnClose);
        QStringList names;
        for (const NamedRun& each : ofSession) {
            names << each.name;
            m_colours.push_back(*each.colour);
        }
        m_form = new FigureForm(m_runs, names, options);
        m_preview->setObjectName("preview");
        m_preview->setAccessibleName("Preview");
        m_preview->setAlignment(Qt::AlignCenter);
        m_preview->setFixedSize(760, 560);

        auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        buttons->button(QDialogButtonBox::Close)->setIcon({}); // The style's is black, in any theme.
        m_exportButtons = {buttons->addButton("Copy", QDialogButtonBox::ActionRole),
                           buttons->addButton("Save…", QDialogButtonBox::ActionRole)};
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(m_exportButtons.front(), &QPushButton::clicked, this,
                [this] { m_exportWanted({}, renamedRuns(), m_form->options(), m_form->names()); });
        connect(m_exportButtons.back(), &QPushButton::clicked, this, &ExportDialog::askForFile);

        auto* const grid = new QGridLayout(this);
        QWidget* const fields = scrolling(m_form);
        fields->setFixedWidth(24 * fontMetrics().horizontalAdvance("0") + 110);
        grid->addWidget(fields, 0, 0, 2, 1);
        grid->addWidget(m_preview, 0, 1);
        grid->addWidget(buttons, 1, 1);
        m_exportButtons.back()->setDefault(true);

        connect(m_form, &FigureForm::changed, this, &ExportDialog::drawPreview);
        connect(&m_tasks, &TaskGroup::failed, this, &ExportDialog::showProblem);
        drawPreview();
    }

private:
    FigureRuns renamedRuns() const
    {
        FigureRuns runs = m_runs;
        const QStringList names = m_form->names();
        for (NamedRuns* part : {&runs.searches, &runs.trainings, &runs.profiles}) {
            for (NamedRun& each : *part) {
                const QString name =
                    names.value(std::ranges::find(m_colours, each.colour) - m_colours.begin());
                each.name = name.isEmpty() ? each.name : name;
            }
        }
        if (runs.comparison)
            runs.comparison = std::make_shared<const Comparison>(renamed(*runs.comparison, names));
        return runs;
    }

    void drawPreview()
    {
        FigureOptions options;
        try {
            options = m_form->options();
        } catch (const InputError& error) {
            m_tasks.abandon();
            return showProblem(plainText(error.what()));
        }
        for (QPushButton* button : m_exportButtons)
            button->setEnabled(true);
        const double ratio = devicePixelRatioF();
        const QSize room = m_preview->size() * ratio;
        options.dotsPerInch =
            std::clamp(qRound(room.width() * 25.4 / options.widthMm), 48, qRound(170 * ratio));
        m_tasks.replace([=, this, runs = renamedRuns()](const TaskLink& link) {
            QImage image = Figure(runs, options).image(link);
            if (image.size().boundedTo(room) != image.size())
                image = image.scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation);
            image.setDevicePixelRatio(ratio);
            link.post([this, image] { m_preview->setPixmap(QPixmap::fromImage(image)); });
        });
    }

    void showProblem(const QString& message)
    {
        m_preview->setText(capitalised(message) + '.');
        for (QPushButton* button : m_exportButtons)
            button->setEnabled(false);
    }

    void askForFile()
    {
        const FigureOptions options = m_form->options();
        QStringList filters{"PNG image (*.png)", "PDF figure (*.pdf)", "SVG figure (*.svg)"};
        if (m_runs.comparison && options.plot != "map" && options.plot != "steps")
            filters << "CSV with a row for each problem and planner (*.csv)"
                    << "Markdown tables (*.md)"
                    << "LaTeX tables (*.tex)";
        else if (options.plot != "map" && options.plot != "segments")
            filters << "CSV table (*.csv)";
        if (canBeAnimated(m_runs, options.plot))
            filters << "Animated GIF (*.gif)";
        askToSave(this, "Export", textOf(options.plot), filters, [=, this](const QString& path) {
            m_exportWanted(path, renamedRuns(), options, m_form->names());
            accept();
        });
    }

    FigureRuns m_runs;
    ExportWanted m_exportWanted;
    std::vector<int> m_colours; ///< Of the session's runs, by which they are known in the figure.
    FigureForm* m_form;
    QLabel* m_preview = makeNote();
    QList<QPushButton*> m_exportButtons;
    TaskGroup m_tasks;
};

} // namespace

void showExportDialog(QWidget* parent, FigureRuns runs, const NamedRuns& ofSession,
                      const FigureOptions& options, ExportWanted exportWanted)
{
    (new ExportDialog(parent, std::move(runs), ofSession, options, std::move(exportWanted)))->open();
}

} // namespace astarscope::ui
