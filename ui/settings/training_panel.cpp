#include "ui/settings/settings_panels.h"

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
    settings.observe(line, [=](const Settings& all) {
        if (toPath(line->text()).string() != all.training.*path)
            line->setText(fromPath(all.training.*path));
    });
    return line;
}

QWidget* makePaths(QWidget* panel, SettingsStore& settings)
{
    QLineEdit* const data = makePathLine(settings, "The example's maps", &TrainingChoices::data);
    QLineEdit* const folder = makePathLine(settings, {}, &TrainingChoices::folder);
    settings.observe(folder, [folder](const Settings& all) {
        const std::filesystem::path out = all.training.outFolder();
        folder->setPlaceholderText(
            out.empty() ? "Nothing is saved" : QString("%1, beside the data").arg(fromPath(out.filename())));
    });
    const auto setData = [=](const QString& path) {
        data->setText(path);
        folder->clear();
    };
    auto* const dataMenu = new QMenu("Choose the data", panel);
    dataMenu->setIcon(iconOf(icons::open));
    dataMenu->addAction("A &Folder of Maps…", data,
                        [=] { askForFolder(data, "Train on a Folder", setData); });
    dataMenu->addAction("A NumPy &Archive…", data, [=] {
        askToOpen(data, "Train on an Archive", "NumPy files (*.npz *.npy)",
                  [=](const QStringList& paths) { setData(paths.front()); });
    });
    QAction* const chooseFolder = makeAction(folder, "Choose the folder", {}, [=] {
        askForFolder(folder, "Keep the Training in a Folder",
                     [=](const QString& path) { folder->setText(path); });
    });
    chooseFolder->setIcon(iconOf(icons::open));

    describeField(data, "Data", "A folder of maps, a NumPy stack, or a planning-datasets .npz.");
    describeField(folder, "Folder",
                  "For the run file, the best model and the last checkpoint. Left empty, it is made "
                  "beside the data.");
    return inColumn({makeNote("Data"), inRow({data, makeButton(dataMenu->menuAction())}),
                     makeNote("Folder for the results"), inRow({folder, makeButton(chooseFolder)})});
}

/// The options for reading can be tried on one map, where their effect can be seen, and then taken over.
QWidget* makeReadingButton(SettingsStore& settings, const MapDocument& document)
{
    auto* const button = new QPushButton("Read like the open map");
    describeField(button, button->text(), "Take the options with which the Search screen reads its map.");
    QObject::connect(button, &QPushButton::clicked, button, [&settings, &document] {
        SettingValues values;
        for (const Setting& setting : readingSettings().settings())
            choose(values, setting, readingSettings().valuesOf(document.options())[setting.key]);
        values.erase("array");
        settings.change([&](Settings& all) { all.training.reading = values; });
    });
    return button;
}

} // namespace

QWidget* makeTrainingPanel(SettingsStore& settings, const MapDocument& document, Notices& notices,
                           const std::function<void()>& openExample)
{
    auto* const panel = new QWidget;
    const auto recipe = [&](bool areBasic) {
        auto* const form =
            new SettingsForm(trainingSettings().settings(), notices, [=](const Setting& setting) {
                return setting.key != "engine" && setting.isBasic == areBasic;
            });
        form->bind(settings, [](Settings& all) -> SettingValues& { return all.training.values; });
        return form;
    };
    auto* const reading = new SettingsForm(readingSettings().settings(), notices);
    reading->bind(settings, [](Settings& all) -> SettingValues& { return all.training.reading; });

    auto* const example = new QPushButton("Retention example");
    describeField(example, example->text(),
                  "Train on small maps while keeping every batch's graph, until memory runs out.");
    QObject::connect(example, &QPushButton::clicked, example, openExample);

    // What is folded away must not act unseen.
    auto* const chosen = withRole("muted", makeNote());
    chosen->setParent(panel);
    settings.observe(chosen, [chosen](const Settings& all) {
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
    makeColumn(panel, {.spacing = formSpacing},
               {makePaths(panel, settings), recipe(true), new Fold("More options", {recipe(false)}),
                new Fold("How the maps are read", {reading, makeReadingButton(settings, document)}), chosen,
                example});
    return panel;
}

} // namespace astarscope::ui
