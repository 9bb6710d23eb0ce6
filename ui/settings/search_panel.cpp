#include "ui/settings/settings_panels.h"

#include "core/base/errors.h"
#include "core/search/search_settings.h"
#include "ui/common/notices.h"
#include "ui/common/wording.h"
#include "ui/model/inputs/map_document.h"
#include "ui/model/settings/settings_store.h"
#include "ui/settings/settings_form.h"
#include "ui/widgets/fold.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>
#include <QLineEdit>

namespace astarscope::ui {
namespace {

QWidget* makeEndField(MapDocument& document, Notices& notices, Point Endpoints::*end)
{
    auto* const line = new QLineEdit;
    const auto show = [line, end, &document] {
        line->setEnabled(document.hasEnds());
        line->setText(document.hasEnds() ? textOf(document.problem().endpoints.*end) : QString());
    };
    QObject::connect(&document, &MapDocument::opened, line, show);
    QObject::connect(&document, &MapDocument::edited, line, show);
    QObject::connect(line, &QLineEdit::editingFinished, line, [=, &document, &notices] {
        if (!line->isModified())
            return;
        try {
            Endpoints ends = document.problem().endpoints;
            ends.*end = parsePoint(line->text().toStdString());
            document.beginGesture();
            document.setEndpoints(ends);
        } catch (const InputError& error) {
            emit notices.failed(plainText(error.what()));
        }
        show();
    });
    show();
    return line;
}

} // namespace

QWidget* makeSearchPanel(SettingsStore& settings, MapDocument& document, Notices& notices)
{
    QFormLayout& ends = *makeForm(new QWidget);
    const QString help = "A column and a row, like 3,4.";
    addRow(ends, "Start cell", makeEndField(document, notices, &Endpoints::start), help);
    addRow(ends, "Goal cell", makeEndField(document, notices, &Endpoints::goal), help);

    const auto formOf = [&](bool areBasic) {
        const auto isWanted = [=](const Setting& setting) {
            return setting.key != "engine" &&
                   (setting.isBasic || setting.key == "moves" || setting.key == "g-ratio") == areBasic;
        };
        auto* const form = new SettingsForm(searchSettings().settings(), notices, isWanted);
        form->bind(settings, [](Settings& all) -> SettingValues& { return all.search; });
        return form;
    };
    QCheckBox* const backward = makeCheckBox(
        "Backward pass",
        "Also find the gradient of the L1 loss against a shortest path. Without it, no engine saves its "
        "steps.",
        [&settings](bool isOn) { settings.change([=](Settings& all) { all.backward = isOn; }); });
    settings.observe(backward, [backward](const Settings& all) { backward->setChecked(all.backward); });
    return inColumn({ends.parentWidget(), formOf(true), new Fold("More options", {formOf(false), backward})});
}

} // namespace astarscope::ui
