#pragma once

#include "core/training/checkpoint.h"
#include "core/training/training_settings.h"

namespace astarscope {

/// The settings and the data that a training's weights come from.
class Provenance {
public:
    Provenance(const TrainingSettings& settings, const Dataset& data,
               const std::optional<Model>& initial = {});

    void stamp(Checkpoint& checkpoint) const;

    /// Throws InputError, naming just what differs, unless the checkpoint comes from the same.
    void check(const Checkpoint& checkpoint) const;

private:
    TrainingSettings m_settings;
    std::string m_counts; ///< All that a checkpoint of version 1 knows of its data.
    std::map<std::string, std::string> m_digests;
    TrainingRecord m_record;
};

} // namespace astarscope
