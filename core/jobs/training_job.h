#pragma once

#include "core/memory/caching_allocator.h"
#include "core/records/records.h"
#include "core/training/checkpoint.h"
#include "core/training/training_settings.h"

#include <stop_token>

namespace astarscope {

struct TrainingJob {
    const Dataset& data;
    TrainingSettings settings;
    std::optional<Checkpoint> resumeFrom;

    /// After each epoch's record. The model is the best so far if `epoch` equals `bestEpoch`.
    std::function<void(const Checkpoint&)> save;

    std::optional<SearchPlace> searchOn; ///< Unset for the job's own device.
    std::optional<Model> initial;        ///< To fine-tune. Its kind must be that of the settings.

    /// The checkpoint's, or the initial one, or else a new one that the seed draws.
    Model startingModel() const;

    /// The share of this job's epochs, without those before a resumption, that is done after a batch.
    double progressAt(const BatchEnd& batch) const;
};

struct TrainingResult {
    Outcome outcome = Outcome::Done;
    int epochs = 0; ///< That are complete, with those before a resumption.
    int bestEpoch = 0;
    float bestHmean = 0;
    std::int64_t peakAllocatedBytes = 0;
    std::int64_t ooms = 0;
    std::optional<OomEvent> oom; ///< The one that no split could cure.
    double seconds = 0;
    std::string searchDevice;
    std::optional<float> bestError; ///< As in a Checkpoint.
};

/// Throws the InputError that starting the job would, without doing any work.
void checkTrainingJob(const TrainingJob& job);

/// Under the terms of runSearchJob(). Any Error, such as for weights that turn NaN, is passed on after the
/// sink has had a RunEnd that names it. The sink hears after every batch, and may pause the job by waiting.
TrainingResult runTrainingJob(const TrainingJob& job, Device& device, CachingAllocator& allocator,
                              const RecordSink& sink, const std::stop_token& stop = {});

} // namespace astarscope
