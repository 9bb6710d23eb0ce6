#include "ui/settings/training_panel.h"

#include "core/formats/maps/reading_settings.h"
#include "core/training/training_settings.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/settings/settings_store.h"
#include "ui/settings/settings_form.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"

#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace astarscope::ui {
namespace {

QLineEdit* makePathLine(SettingsStore& settings, const QString& unsetText, std::string TrainingChoices::*path)
{
    auto* const line = new QLineEdit;
    line->setPlaceholderText(unsetText);
    QObject::connect(line, &QLineEdit::textChanged, line, [&settings, path](const QString& text) {
        settings.change([&](Settings& all) { all.training.*path = toPath(text).string(); });
    });
    settings.keepUp(line, [=](const Settings& all) {
        if (toPath(line->text()).string() != all.training.*path)
            line->setText(fromPath(all.training.*path));
    });
    return line;
}

} // namespace

TrainingPanel::TrainingPanel(SettingsStore& settings, const MapDocument& document, Notices& notices)
    : m_settings(settings)
{
    const auto recipe = [&](bool areBasic) {
        auto* const form = new SettingsForm(
            trainingSettings().settings(),
            [=](const Setting& setting) { return setting.key != "engine" && setting.isBasic == areBasic; },
            notices);
        form->bind(settings, [](Settings& all) -> SettingValues& { return all.training.values; });
        return form;
    };
    auto* const reading = new SettingsForm(
        readingSettings().settings(), [](const Setting&) { return true; }, notices);
    reading->bind(settings, [](Settings& all) -> SettingValues& { return all.training.reading; });

    auto* const example = new QPushButton("Retention example");
    describeField(example, example->text(),
                  "Train on small maps while keeping every batch's graph, until memory runs out.");
    connect(example, &QPushButton::clicked, this, &TrainingPanel::exampleWanted);

    // What is folded away must not act unseen.
    auto* const chosen = withRole("muted", makeNote());
    chosen->setParent(this);
    settings.keepUp(chosen, [chosen](const Settings& all) {
        QStringList parts;
        for (const auto& [table, values] :
             {std::pair{&trainingSettings().settings(), &all.training.values},
              std::pair{&readingSettings().settings(), &all.training.reading}}) {
            for (const Setting& setting : *table) {
                if (!setting.isBasic && values->contains(setting.key))
                    parts << textOf(lowerCase(setting.label),
                                    setting.kind == SettingKind::Switch ? "" : " " + values->at(setting.key));
            }
        }
        chosen->setText(QString("Also set: %1.").arg(parts.join(", ")));
        chosen->setVisible(!parts.isEmpty());
    });
    makeColumn(this, {.spacing = formSpacing},
               {makePaths(), recipe(true), new Fold("More options", {recipe(false)}),
                new Fold("How the maps are read", {reading, makeReadingButton(document)}), chosen, example});
}

QWidget* TrainingPanel::makePaths()
{
    QLineEdit* const data = makePathLine(m_settings, "The example's maps", &TrainingChoices::data);
    QLineEdit* const folder = makePathLine(m_settings, {}, &TrainingChoices::folder);
    m_settings.keepUp(folder, [folder](const Settings& all) {
        const std::filesystem::path out = all.training.outFolder();
        folder->setPlaceholderText(
            out.empty() ? "Nothing is saved" : QString("%1, beside the data").arg(fromPath(out.filename())));
    });
    const auto setData = [=](const QString& path) {
        data->setText(path);
        folder->clear();
    };
    auto* const dataMenu = new QMenu("Choose the data", this);
    dataMenu->setIcon(iconOf(icons::open));
    dataMenu->addAction("A &Folder of Maps…", this,
                        [=, this] { askForFolder(this, "Train on a Folder", setData); });
    dataMenu->addAction("A NumPy &Archive…", this, [=, this] {
        askToOpen(this, "Train on an Archive", "NumPy files (*.npz *.npy)",
                  [=](const QStringList& paths) { setData(paths.front()); });
    });
    auto* const chooseFolder = new QAction(iconOf(icons::open), "Choose the folder", this);
    connect(chooseFolder, &QAction::triggered, this, [=, this] {
        askForFolder(this, "Keep the Training in a Folder",
                     [=](const QString& path) { folder->setText(path); });
    });

    describeField(data, "Data", "A folder of maps, a NumPy stack, or a planning-datasets .npz.");
    describeField(folder, "Folder",
                  "For the run file, the best model and the last checkpoint. Left empty, it is made "
                  "beside the data.");
    return inColumn({makeNote("Data"), inRow({data, makeButton(dataMenu->menuAction())}),
                     makeNote("Folder for the results"), inRow({folder, makeButton(chooseFolder)})});
}

/// The options for reading can be tried on one map, where their effect can be seen, and then taken over.
QWidget* TrainingPanel::makeReadingButton(const MapDocument& document)
{
    auto* const button = new QPushButton("Read like the open map");
    describeField(button, button->text(), "Take the options with which the Search screen reads its map.");
    connect(button, &QPushButton::clicked, this, [this, &document] {
        SettingValues values;
        for (const Setting& setting : readingSettings().settings())
            choose(values, setting, readingSettings().valuesOf(document.options())[setting.key]);
        values.erase("array");
        m_settings.change([&](Settings& settings) { settings.training.reading = values; });
    });
    return button;
}

} // namespace astarscope::ui
