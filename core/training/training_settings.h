#pragma once

#include "core/maps/dataset.h"
#include "core/networks/optimiser.h"
#include "core/settings/setting_table.h"

namespace astarscope {

enum class LossKind : std::uint8_t { History, Distance, Path };

constexpr Names<3> enumNames(LossKind)
{
    return {"history", "distance", "path"};
}

/// How the learning rate changes over a training.
enum class Schedule : std::uint8_t { Constant, Cosine };

constexpr Names<2> enumNames(Schedule)
{
    return {"constant", "cosine"};
}

/// The defaults are the published recipe, but for the horizon.
struct TrainingSettings {
    EncoderKind encoder = EncoderKind::Cnn;
    OptimiserKind optimiser = OptimiserKind::RmsProp;
    int epochs = 50;
    int batchSize = 100;
    double rate = 0.001;
    std::int64_t seed = 0;
    SearchOptions search{.horizon = Horizon::Limit};
    double tmax = 0.25; ///< Without search.maxSteps, the step limit is tmax * W * max(H, W).
    bool retainGraph = false;
    bool emptyCache = false;
    LossKind loss = LossKind::History;
    Schedule schedule = Schedule::Constant;
    std::optional<double> clip; ///< The largest norm of a batch's gradient.
    Input input = Input::MapAndEnds;
    double constant = 0; ///< Where a learned factor of the costs starts; 0 for none.
    double lambda = 1;   ///< How far the path loss pushes each cost. With much less, a unet can get stuck.

    /// When a share of all the epochs is done.
    double rateAt(double progress) const;

    /// With the step limit for maps of a size.
    SearchOptions searchFor(GridSize size) const;

    /// Throws InputError for a value out of range.
    void check() const;

    /// All that decides the weights after a given number of epochs, in words.
    std::string recipe() const;
};

const SettingTable<TrainingSettings>& trainingSettings();

/// What was chosen, and for the rest what suits the data and the model to start from.
TrainingSettings settingsFor(const SettingValues& chosen, const Dataset& data,
                             const std::optional<Model>& initial = {});

/// For MapOptions::tile, if the training is to be on pictures.
std::optional<int> tileToReadWith(const SettingValues& chosen);

/// Those that take effect: a step limit leaves tmax out, and another loss than path lambda.
SettingValues valuesOf(const TrainingSettings& settings);

} // namespace astarscope
