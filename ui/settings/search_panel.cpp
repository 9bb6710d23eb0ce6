#include "ui/settings/search_panel.h"

#include "core/search/search_settings.h"
#include "ui/model/settings/settings_store.h"
#include "ui/settings/settings_form.h"
#include "ui/widgets/forms.h"

#include <QCheckBox>

namespace astarscope::ui {

SearchPanel::SearchPanel(SettingsStore& settings, Notices& notices)
{
    auto* const form = new SettingsForm(
        searchSettings().settings(), [](const Setting& setting) { return setting.key != "engine"; }, notices);
    form->bind(settings, [](Settings& all) -> SettingValues& { return all.search; });

    auto* const backward = new QCheckBox(tr("Backward pass"));
    describeField(backward, backward->text(),
                  tr("Also find the gradient of the L1 loss against a shortest path. Without it, no engine "
                     "saves its steps."));
    connect(backward, &QCheckBox::clicked, this,
            [&settings](bool isOn) { settings.change([=](Settings& all) { all.backward = isOn; }); });
    settings.keepUp(backward, [backward](const Settings& all) { backward->setChecked(all.backward); });
    stackIn(this, {form, backward});
}

} // namespace astarscope::ui
