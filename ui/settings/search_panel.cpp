#include "ui/settings/search_panel.h"

#include "ui/model/settings/settings_store.h"
#include "ui/settings/setting_fields.h"

#include <QFormLayout>

namespace astarscope::ui {

SearchPanel::SearchPanel(SettingsStore& settings)
{
    QFormLayout& form = *makeForm(this);
    SettingFields fields(settings);
    addRow(form, tr("Moves"), fields.choice<Moves>(&Settings::moves),
           tr("Moore: eight neighbours at equal cost. Octile: longer diagonals that cut no corners. Four: no "
              "diagonals."));
    QDoubleSpinBox* const gRatio = fields.number(0.0, 1.0, {}, &Settings::gRatio);
    gRatio->setSingleStep(0.05);
    addRow(form, tr("g-ratio"), gRatio,
           tr("The weight of the cost so far: 0 is best-first, 0.5 is A*, and 1 is Dijkstra."));
    addRow(form, tr("Step limit"),
           fields.number(0, static_cast<int>(maxMapCells), tr("None"), &Settings::maxSteps),
           tr("The search stops after this many steps. In training it takes the place of Tmax."));
    addRow(form, tr("Backward"), fields.check(tr("Backward pass"), &Settings::backward),
           tr("Also find the gradient of the L1 loss against a shortest path. Without it, no engine saves "
              "its steps."));
}

} // namespace astarscope::ui
