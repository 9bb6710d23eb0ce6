#include "app/common_steps.h"
#include "app/interrupt.h"
#include "app/progress_bar.h"
#include "core/base/text.h"
#include "core/jobs/training_job.h"
#include "core/runs/json_object.h"
#include "core/runs/training_folder.h"
#include "core/runs/training_verdict.h"

#include <iostream>

namespace astarscope::app {
namespace {

/// The rest, above all the maps of the details, need not pile up in memory.
bool concernsTheVerdict(const Record& record)
{
    return std::holds_alternative<RunStart>(record) || std::holds_alternative<TrainingStart>(record) ||
           std::holds_alternative<EpochEnd>(record) || std::holds_alternative<OomEvent>(record) ||
           std::holds_alternative<RunEnd>(record);
}

void printRecord(const Record& record)
{
    if (const auto* const epoch = std::get_if<EpochEnd>(&record)) {
        std::cerr << describe(*epoch) << '\n';
    } else if (const auto* const oom = std::get_if<OomEvent>(&record)) {
        std::cerr << concat("Epoch ", oom->report.stamp.epoch, ": ", oom->message, " ", oom->remedy, "\n");
    }
}

std::string report(const TrainingResult& result, const Run& run, const TrainingFolder& folder, LossKind loss,
                   bool asJson)
{
    const bool isGuide = loss == LossKind::Distance;
    if (!asJson) {
        const std::string score = !result.bestError ? "Hmean, " + withDecimals(result.bestHmean, 1)
                                  : isGuide         ? "loss, " + withDecimals(*result.bestError, 4)
                                            : "chamfer distance, " + withDecimals(*result.bestError, 2);
        const std::string best = concat("Epoch ", result.bestEpoch, " had the best validation ", score,
                                        "; its weights are in ", folder.bestModel().string(), ".\n");
        return concat(result.outcome == Outcome::Done ? "Trained for " : "Stopped after ",
                      counted(result.epochs, "epoch"), ".\n", result.epochs > 0 ? best : "",
                      verdictOnTraining(run), "\n");
    }
    JsonObject json;
    json.set("status", result.outcome);
    json.set("epochs", result.epochs);
    json.set("best_epoch", result.bestEpoch);
    json.set("best_hmean", result.bestHmean);
    if (result.bestError)
        json.set(isGuide ? "best_loss" : "best_chamfer", *result.bestError);
    json.set("peak_allocated_bytes", result.peakAllocatedBytes);
    json.set("num_ooms", result.ooms);
    json.set("seconds", result.seconds);
    json.set("device", run.start()->deviceId);
    json.set("search_device", result.searchDevice);
    json.set("memory", run.start()->memory);
    json.set("verdict", verdictOnTraining(run));
    return json.indented() + '\n';
}

} // namespace

ExitCode train(const TrainArguments& arguments)
{
    if (arguments.out.empty())
        throw InputError("--out is required: it names the folder for the run file and the models");
    TrainingFolder folder(arguments.out);
    Dataset data;
    TrainingJob job = loadTrainingJob(arguments, data);
    job.resumeFrom = folder.findCheckpoint(arguments.resume);
    if (arguments.resume && !job.resumeFrom)
        std::cerr << "astarscope: warning: there is no checkpoint in " << arguments.out
                  << " yet, so training starts afresh\n";
    checkTrainingJob(job);
    if (job.settings.encoder == EncoderKind::Unet && !arguments.settings.contains("encoder") &&
        !job.resumeFrom && !job.initial)
        std::cerr
            << "astarscope: on maps this large, --encoder guide saves far more steps than Neural A* does\n";

    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    CachingAllocator allocator(*chosen.device, budgetOf(arguments.device, *chosen.device));
    Run run;
    ProgressBar bar;
    const RecordSink sink = [&](std::vector<Record> records) {
        if (const auto* const batch = std::get_if<BatchEnd>(&records.back()))
            bar.show(concat("Epoch ", batch->epoch, "/", job.settings.epochs), job.progressAt(*batch));
        else
            bar.clear();
        if (const auto* const start = std::get_if<TrainingStart>(&records.back())) {
            std::cerr << concat("Training ", nameOf(job.settings.encoder), " on ",
                                counted(start->maps, data.train.front().grid().picture ? "picture" : "map"),
                                " in batches of ", job.settings.batchSize, ", on ", describe(chosen),
                                ", within ", formatBytes(allocator.budget()), " of ",
                                nameOf(chosen.device->info().memory),
                                describeSearching(chosen, start->searchDevice, start->searchReason), ".\n");
        }
        for (const Record& record : records)
            printRecord(record);
        const bool areFirst = !run.start();
        folder.write(std::move(records), [&](Record record) {
            if (concernsTheVerdict(record))
                run.append(std::move(record));
        });
        if (areFirst && folder.warning())
            warn({*folder.warning()});
    };
    job.save = [&](const Checkpoint& checkpoint) { folder.save(checkpoint); };

    const TrainingResult result = runTrainingJob(job, *chosen.device, allocator, sink, stopOnInterrupt());
    std::cout << report(result, run, folder, job.settings.loss, arguments.json);
    return result.outcome == Outcome::Done ? ExitCode::Done
           : result.oom                    ? ExitCode::OutOfMemory
                                           : ExitCode::Interrupted;
}

} // namespace astarscope::app
