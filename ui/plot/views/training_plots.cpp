#include "ui/plot/views/training_plots.h"

#include "ui/model/runs/session.h"
#include "ui/plot/charts/chart_kinds.h"
#include "ui/plot/views/epoch_plot.h"

#include <QBoxLayout>

namespace astarscope::ui {

TrainingPlots::TrainingPlots(Session& session, Player& player)
{
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 4);
    std::map<std::string, QHBoxLayout*> rows;
    for (const ChartKind& kind : chartKinds()) {
        if (kind.along != ChartKind::Along::Epochs)
            continue;
        QHBoxLayout*& row = rows[kind.plot];
        if (!row)
            column->addLayout(row = new QHBoxLayout, kind.showsMemory ? 4 : 3);
        auto* const plot = new EpochPlot(kind, session, player);
        row->addWidget(plot);
        connect(plot, &EpochPlot::oomClicked, this, &TrainingPlots::oomClicked);
        refreshWith(session, plot, [plot, &kind, &session] {
            const Runs trainings = session.trainings();
            plot->setVisible(
                std::ranges::any_of(trainings, [&](const Run* run) { return kind.hasData(*run); }));
        });
    }
}

void TrainingPlots::setLogMemory(bool isLogarithmic)
{
    for (EpochPlot* plot : findChildren<EpochPlot*>())
        plot->setLogMemory(isLogarithmic);
}

} // namespace astarscope::ui
