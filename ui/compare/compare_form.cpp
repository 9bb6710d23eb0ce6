#include "ui/compare/compare_panels.h"

#include "core/formats/maps/reading_settings.h"
#include "ui/common/wording.h"
#include "ui/model/comparison/compare_control.h"
#include "ui/model/file_opener.h"
#include "ui/model/inputs/active_model.h"
#include "ui/settings/settings_form.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QSpinBox>
#include <QToolButton>

namespace astarscope::ui {
namespace {

class CompareForm final : public QWidget {
public:
    CompareForm(CompareControl& control, const ActiveModel& active, FileOpener& files,
                const SettingsStore& settings, Notices& notices)
        : m_control(control)
    {
        describeField(m_models, "Models", "Double-click a model, or press F2, to name it.");
        m_models->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        m_models->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(
            m_models, &QListWidget::itemChanged, this,
            [this] {
                const std::vector<ModelChoice> shown = m_control.choices().models;
                QStringList names;
                for (int row = 0; row < m_models->count(); ++row)
                    names << textOf(m_models->item(row)->text().trimmed().toStdString());
                if (m_control.result() && !m_control.isFromRows() && !m_control.hasPendingChoices())
                    m_control.renameModels(names);
                m_control.change([&](CompareChoices& choices) {
                    for (int row = 0; row < names.size(); ++row) {
                        if (!names[row].isEmpty() && names[row] != textOf(shown.at(row).name))
                            choices.rename(row, names[row].toStdString());
                    }
                });
                showModels(m_control.choices());
            },
            Qt::QueuedConnection);
        observe([this](const CompareChoices& choices) { showModels(choices); });
        makeColumn(this, {.spacing = formSpacing},
                   {makeDataField(), makeSplitField(), makeModelButtons(active, files), m_models,
                    makeOptions(settings, notices)});
        setTabOrder(findChild<QToolButton*>("Remove the model"), m_models);
    }

private:
    /// Calls `show` now and whenever the choices change.
    void observe(const std::function<void(const CompareChoices&)>& show)
    {
        connect(&m_control, &CompareControl::choicesChanged, this,
                [this, show] { show(m_control.choices()); });
        show(m_control.choices());
    }

    QWidget* makeDataField()
    {
        auto* const line = new QLineEdit;
        line->setPlaceholderText("The example's maps");
        describeField(line, "Problems", "A folder of maps, a NumPy archive, or a MovingAI scenario.");
        connect(line, &QLineEdit::textChanged, this, [this](const QString& text) {
            m_control.change([&](CompareChoices& choices) { choices.data = toPath(text).string(); });
        });
        observe([line](const CompareChoices& choices) {
            if (toPath(line->text()).string() != choices.data)
                line->setText(fromPath(choices.data));
        });

        auto* const menu = new QMenu("Choose the problems", this);
        menu->setIcon(iconOf(icons::open));
        menu->addAction("A &Folder of Maps…", this, [=, this] {
            askForFolder(this, "Compare on a Folder", [line](const QString& path) { line->setText(path); });
        });
        menu->addAction("An &Archive or a Scenario…", this, [=, this] {
            askToOpen(this, "Compare on an Archive or a Scenario",
                      "Archives and scenarios (*.npz *.npy *.scen)",
                      [line](const QStringList& paths) { line->setText(paths.front()); });
        });
        menu->addAction("The &Example's Maps", line, &QLineEdit::clear);
        return inRow({line, makeButton(menu->menuAction())});
    }

    /// A scenario has no splits, and a limit on its rows instead. A folder can have both.
    QWidget* makeSplitField()
    {
        QFormLayout* const form = makeForm(new QWidget(this));
        auto* const split = new QComboBox;
        split->addItems({"Test", "Validation", "Training", "All"});
        addRow(*form, "Split", split, "The part of the data on which the planners are scored.");
        connect(split, &QComboBox::activated, this, [this](int index) {
            m_control.change([=](CompareChoices& choices) { choices.split = static_cast<Split>(index); });
        });
        auto* const limit = new QSpinBox;
        limit->setRange(0, 1'000'000);
        limit->setSpecialValueText("All");
        addRow(
            *form, "Rows a map", limit,
            "Of the rows of a scenario or a problems.csv that share a map, at most so many are taken, evenly "
            "spread. With 0, all are.");
        connect(limit, &QSpinBox::valueChanged, this, [this](int rows) {
            m_control.change([=](CompareChoices& choices) { choices.limit = rows; });
        });
        observe([=](const CompareChoices& choices) {
            split->setCurrentIndex(static_cast<int>(choices.split));
            limit->setValue(choices.limit);
            form->setRowVisible(split, choices.hasSplits());
            form->parentWidget()->setVisible(!choices.data.empty());
        });
        return form->parentWidget();
    }

    QWidget* makeModelButtons(const ActiveModel& active, FileOpener& files)
    {
        const auto add = [this](const ModelChoice& model) {
            m_control.change([&](CompareChoices& choices) { choices.add(model); });
        };
        auto* const menu = new QMenu("Add a model", this);
        menu->setIcon(iconOf(icons::add));
        menu->addAction("From &Files…", this, [this, &files] {
            std::string patterns;
            for (const std::string_view extension : modelExtensions)
                patterns += concat(" *", extension);
            askToOpen(this, "Add Models", textOf("Models (", trimmed(patterns), ")"),
                      [&files](const QStringList& paths) { files.open(paths); });
        });
        QAction* const own = menu->addAction("The One &Last Opened or Trained", this, [add, &active] {
            add({active.own()->name, {}, active.own()});
        });
        connect(menu, &QMenu::aboutToShow, own, [own, &active] { own->setEnabled(active.own() != nullptr); });
        for (const ModelChoice& bundled : bundledChoices())
            menu->addAction(textOf("The Bundled ", bundled.name), this, [=] { add(bundled); });
        menu->addAction("The Bundled Model for Terrain", this, [=] { add({"Terrain", terrainResource}); });

        QAction* const remove = makeAction(this, "Remove the model", {}, [this] {
            m_control.change([row = m_models->currentRow()](CompareChoices& choices) {
                choices.models.erase(row < 0 ? choices.models.end() - 1 : choices.models.begin() + row);
            });
        });
        remove->setIcon(iconOf(icons::remove));
        observe([remove](const CompareChoices& choices) { remove->setEnabled(!choices.models.empty()); });
        return inRow(
            {withRole("heading", makeNote("Models")), makeButton(menu->menuAction()), makeButton(remove)});
    }

    QWidget* makeOptions(const SettingsStore& settings, Notices& notices)
    {
        QFormLayout& form = *makeForm(new QWidget);
        auto* const moves = new QComboBox;
        moves->addItem("Automatic");
        for (const Moves kind : enumValues<Moves>())
            moves->addItem(capitalised(textOf(nameOf(kind))));
        addRow(form, "Moves", moves,
               "For every planner. Automatic: the models' own; octile on ROS and MovingAI maps; otherwise "
               "moore.");
        connect(moves, &QComboBox::activated, this, [this](int index) {
            m_control.change([=](CompareChoices& choices) {
                choices.moves = index == 0 ? std::nullopt : std::optional(static_cast<Moves>(index - 1));
            });
        });
        auto* const reading = new SettingsForm(readingSettings().settings(), notices);
        connect(reading, &SettingsForm::edited, this, [this](const SettingValues& values) {
            m_control.change([&](CompareChoices& choices) { choices.reading = values; });
        });
        reading->collectWith(settings);
        auto* const fold = new Fold("More options", {form.parentWidget(), reading});
        observe([=](const CompareChoices& choices) {
            moves->setCurrentIndex(choices.moves ? static_cast<int>(*choices.moves) + 1 : 0);
            reading->setValues(choices.reading);
            reading->setVisible(choices.hasSplits());
            // What is chosen must not act unseen.
            if (choices.moves || (!choices.reading.empty() && choices.hasSplits()))
                fold->setOpen(true);
        });
        return fold;
    }

    void showModels(const CompareChoices& choices)
    {
        constexpr int mostRows = 5;
        const QSignalBlocker blocker(m_models);
        m_models->clear();
        for (const ModelChoice& model : choices.models) {
            auto* const item = new QListWidgetItem(textOf(model.name), m_models);
            item->setFlags(item->flags() | Qt::ItemIsEditable);
            item->setSizeHint({1, fontMetrics().height() + 6});
            if (!model.path.empty() && !model.path.starts_with(':'))
                item->setToolTip(toolTipOf(textOf(model.path)));
        }
        m_models->setFixedHeight(std::clamp(m_models->count(), 1, mostRows) * (fontMetrics().height() + 6) +
                                 2);
    }

    CompareControl& m_control;
    QListWidget* m_models = new QListWidget;
};

} // namespace

QWidget* makeCompareForm(CompareControl& control, const ActiveModel& active, FileOpener& files,
                         const SettingsStore& settings, Notices& notices)
{
    return new CompareForm(control, active, files, settings, notices);
}

} // namespace astarscope::ui
