#include "app/cli/common_steps.h"
#include "app/cli/forecast_report.h"
#include "app/cli/progress_bar.h"
#include "core/base/text.h"
#include "core/formats/model_file.h"
#include "core/formats/training_folder.h"
#include "core/jobs/encoder_forecast.h"
#include "core/jobs/training_job.h"
#include "core/profiler/explanation.h"
#include "core/profiler/training_verdict.h"
#include "core/records/json_object.h"
#include "core/training/training_settings.h"

#include <iostream>

namespace astarscope::app {
namespace {

struct TrainArguments {
    std::string data;
    MapOptions mapOptions;
    std::string out;
    std::optional<std::string> init;
    SettingValues settings;
    DeviceArguments device;
    bool resume = false;
    bool forecastOnly = false;
    bool json = false;

    void declare(Options& options)
    {
        declareData(options, data, mapOptions);
        options.text("--out", "DIR", out, "The folder for run.jsonl, best.safetensors and last.safetensors");
        options.settings(trainingSettings().settings(), settings);
        device.declareForBatches(options);
        options.text("--init", "FILE", init, "Start from this model, with its architecture");
        options.flag("--resume", resume, "Go on from the last checkpoint in the folder");
        options.flag("--forecast", forecastOnly, "Only project the memory; do not train");
    }
};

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
                      astarscope::explain(run).summary, "\n");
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
    json.set("verdict", astarscope::explain(run).summary);
    return json.indented() + '\n';
}

/// Reads the job's data into `data`, which must outlive it.
TrainingJob loadTrainingJob(const TrainArguments& arguments, Dataset& data,
                            const std::optional<Checkpoint>& checkpoint = {})
{
    const auto initial = arguments.init ? std::optional(readModel(*arguments.init)) : std::nullopt;
    data = readTrainingData(arguments.data, arguments.settings, arguments.mapOptions,
                            initial ? &*initial : nullptr, checkpoint ? &checkpoint->model : nullptr);
    warnOf(data);
    return {.data = data,
            .settings = settingsFor(arguments.settings, data, initial),
            .resumeFrom = checkpoint,
            .searchOn = arguments.device.searchOn,
            .initial = initial};
}

ExitCode forecastTraining(const TrainArguments& arguments)
{
    Dataset data;
    const TrainingJob job = loadTrainingJob(arguments, data);
    checkTrainingJob(job);
    const OpenDevice chosen(arguments.device);
    const std::int64_t budget = chosen.allocator.budget();
    const Forecast projected = forecast(job, *chosen.device, budget);
    if (!arguments.json) {
        std::cout << concat("Projected for ", describe(chosen), ":\n", describe(projected));
        return ExitCode::Done;
    }

    JsonObject json;
    json.set("encoder", job.settings.encoder);
    json.set("batch_size", job.settings.batchSize);
    json.set("device", chosen.device->info().id);
    json.set("memory", chosen.device->info().memory);
    json.set("budget_bytes", budget);
    json.set("forecast", toJson(projected));
    std::cout << json.indented() << '\n';
    return ExitCode::Done;
}

ExitCode train(const TrainArguments& arguments)
{
    if (arguments.forecastOnly)
        return forecastTraining(arguments);
    if (arguments.out.empty())
        throw InputError("--out is required: it names the folder for the run file and the models");
    TrainingFolder folder(arguments.out);
    Dataset data;
    TrainingJob job = loadTrainingJob(arguments, data, folder.findCheckpoint(arguments.resume));
    if (arguments.resume && !job.resumeFrom)
        warn({concat("there is no checkpoint in ", arguments.out, " yet, so training starts afresh")});
    checkTrainingJob(job);
    if (job.settings.encoder == EncoderKind::Unet && !arguments.settings.contains("encoder") &&
        !job.resumeFrom && !job.initial)
        std::cerr
            << "astarscope: on maps this large, --encoder guide saves far more steps than Neural A* does\n";

    OpenDevice chosen(arguments.device);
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
                                ", within ", formatBytes(chosen.allocator.budget()), " of ",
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

    const TrainingResult result =
        runTrainingJob(job, *chosen.device, chosen.allocator, sink, stopOnInterrupt());
    std::cout << report(result, run, folder, job.settings.loss, arguments.json);
    return result.outcome == Outcome::Done ? ExitCode::Done
           : result.oom                    ? ExitCode::OutOfMemory
                                           : ExitCode::Interrupted;
}

} // namespace

Command trainCommand()
{
    return {"train", "Train an encoder through the search", train};
}

} // namespace astarscope::app
