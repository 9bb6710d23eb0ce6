#include "app/common_steps.h"
#include "app/interrupt.h"
#include "app/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/model_file.h"
#include "core/formats/output_file.h"
#include "core/jobs/training_job.h"
#include "core/runs/json_object.h"
#include "core/runs/run_reader.h"
#include "core/runs/run_writer.h"
#include "core/runs/training_verdict.h"

#include <iostream>

namespace astarscope::app {
namespace {

namespace fs = std::filesystem;

struct RunFolder {
    explicit RunFolder(const fs::path& folder)
        : run(folder / "run.jsonl"), best(folder / "best.safetensors"), last(folder / "last.safetensors")
    {
    }

    fs::path run;
    fs::path best;
    fs::path last;
};

/// The epochs and splits that led to the checkpoint. Those of an epoch that was cut off will be made again.
std::vector<Record> historyUpTo(int lastEpoch, const fs::path& runFile)
{
    std::vector<Record> history;
    const auto keep = [&](Record record) {
        const auto* const epoch = std::get_if<EpochEnd>(&record);
        const auto* const oom = std::get_if<OomEvent>(&record);
        if ((epoch && epoch->epoch <= lastEpoch) || (oom && oom->report.stamp.epoch <= lastEpoch))
            history.push_back(std::move(record));
    };
    if (std::error_code ignored; exists(runFile, ignored)) {
        for (RunReader reader(runFile); reader.readSome(keep);) {
        }
    }
    return history;
}

void printRecord(const Record& record, int epochs)
{
    if (const auto* const epoch = std::get_if<EpochEnd>(&record)) {
        std::cerr << concat("Epoch ", epoch->epoch, "/", epochs, ": loss ", withDecimals(epoch->loss, 4),
                            ", validation ", withDecimals(epoch->validationLoss, 4), ", Opt ",
                            withDecimals(epoch->opt, 1), ", Exp ", withDecimals(epoch->exp, 1), ", Hmean ",
                            withDecimals(epoch->hmean, 1), "; peak ", formatBytes(epoch->peakAllocated), ", ",
                            formatBytes(epoch->allocated), " held at the end; ",
                            withDecimals(epoch->seconds, 1), " s\n");
    } else if (const auto* const oom = std::get_if<OomEvent>(&record)) {
        std::cerr << concat("Epoch ", oom->report.stamp.epoch, ": ", oom->message, " ", oom->remedy, "\n");
    }
}

std::string report(const TrainingResult& result, const Run& run, const RunFolder& folder, bool asJson)
{
    if (!asJson) {
        const std::string best =
            concat("Epoch ", result.bestEpoch, " had the best validation Hmean, ",
                   withDecimals(result.bestHmean, 1), "; its weights are in ", folder.best.string(), ".\n");
        return concat(result.outcome == Outcome::Done ? "Trained for " : "Stopped after ",
                      counted(result.epochs, "epoch"), ".\n", result.epochs > 0 ? best : "",
                      verdictOnTraining(run), "\n");
    }
    JsonObject json;
    json.set("status", result.outcome);
    json.set("epochs", result.epochs);
    json.set("best_epoch", result.bestEpoch);
    json.set("best_hmean", result.bestHmean);
    json.set("peak_allocated_bytes", result.peakAllocatedBytes);
    json.set("num_ooms", result.ooms);
    json.set("seconds", result.seconds);
    json.set("device", run.start()->deviceId);
    json.set("memory", run.start()->memory);
    json.set("verdict", verdictOnTraining(run));
    return json.indented() + '\n';
}

std::optional<Checkpoint> checkpointFor(const TrainArguments& arguments, const RunFolder& folder)
{
    if (std::error_code ignored; !exists(folder.last, ignored)) {
        if (arguments.resume)
            std::cerr << "astarscope: warning: there is no checkpoint in " << arguments.out
                      << " yet, so training starts afresh\n";
        return std::nullopt;
    }
    if (!arguments.resume)
        throw InputError(
            concat(arguments.out, " holds an earlier run; go on with --resume, or name another folder"));
    return readCheckpoint(folder.last);
}

} // namespace

ExitCode train(const TrainArguments& arguments)
{
    const RunFolder folder(arguments.out);
    arguments.settings.check();
    const Dataset data = loadDataset(arguments.data, arguments.settings.search.moves);
    TrainingJob job{data, arguments.settings, checkpointFor(arguments, folder)};
    job.settings.encoder = arguments.encoder.value_or(defaultEncoder(data));
    job.settings.batchSize = arguments.batchSize.value_or(defaultBatchSize(data));
    checkTrainingJob(job);

    const ChosenDevice chosen = chooseDevice(arguments.device.name);
    CachingAllocator allocator(*chosen.device, budgetOf(arguments.device, *chosen.device));
    std::cerr << concat("Training ", nameOf(job.settings.encoder), " on ",
                        counted(std::ssize(data.train), "map"), " in batches of ", job.settings.batchSize,
                        ", on ", describe(chosen), ", within ", formatBytes(allocator.budget()), " of ",
                        nameOf(chosen.device->info().memory), ".\n");
    createFolder(arguments.out);

    const int epochsBefore = job.resumeFrom ? job.resumeFrom->epoch : 0;
    std::vector<Record> history =
        epochsBefore > 0 ? historyUpTo(epochsBefore, folder.run) : std::vector<Record>();
    RunWriter writer(folder.run);
    Run run;
    ProgressBar bar;
    const RecordSink sink = [&](std::vector<Record> records) {
        bar.clear();
        for (const Record& record : records)
            printRecord(record, job.settings.epochs);
        std::move(history.begin(), history.end(), std::back_inserter(records)); // After the first records.
        history.clear();
        writer.append(records);
        for (Record& record : records)
            run.append(std::move(record));
    };
    job.showProgress = [&](int epoch, double fraction) {
        bar.show(concat("Epoch ", epoch, "/", job.settings.epochs),
                 (epoch - 1 - epochsBefore + fraction) / (job.settings.epochs - epochsBefore));
    };
    // The best model goes first: if the process dies between the two, the epoch is repeated and writes both.
    job.save = [&](const Checkpoint& checkpoint) {
        if (checkpoint.epoch == checkpoint.bestEpoch)
            writeModel(folder.best, checkpoint.model);
        writeCheckpoint(folder.last, checkpoint);
    };

    const TrainingResult result = runTrainingJob(job, *chosen.device, allocator, sink, stopOnInterrupt());
    std::cout << report(result, run, folder, arguments.json);
    return result.outcome == Outcome::Done ? ExitCode::Done
           : result.oom                    ? ExitCode::OutOfMemory
                                           : ExitCode::Interrupted;
}

} // namespace astarscope::app
