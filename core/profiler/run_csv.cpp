#include "core/profiler/run_csv.h"

#include "core/base/text.h"
#include "core/profiler/line_timeline.h"
#include "core/records/text_table.h"
#include "core/storage/output_file.h"

#include <algorithm>
#include <utility>

namespace astarscope {
namespace {

constexpr std::size_t flushBytes = 1 << 20;

std::string header()
{
    std::string line = "step,allocated_bytes,reserved_bytes,step_peak_bytes,budget_bytes";
    for (const Owner owner : enumValues<Owner>())
        line += concat(",", nameOf(owner), "_bytes");
    return line + ",phase,events,run,engine,memory,map\n";
}

void writeRows(OutputFile& file, const Run& run, std::size_t number)
{
    const std::string identity = concat(
        number, ",", run.search() ? nameOf(run.search()->start().options.engine) : "", ",",
        nameOf(run.start()->memory), ",", csvField(run.search() ? run.search()->start().mapName : ""), "\n");
    auto event = run.events().begin();
    std::string rows;
    for (std::int32_t position = 0; position <= run.lastPosition(); ++position) {
        const MemorySample sample = run.memory().sampleAt(position);
        rows += concat(position, ",", sample.allocated, ",", sample.reserved, ",", sample.peakAllocated, ",",
                       run.start()->budget);
        for (const std::int64_t bytes : sample.byOwner.bytes)
            rows += concat(",", bytes);

        std::string events;
        for (; event != run.events().end() && event->position <= position; ++event)
            events += concat(events.empty() ? "" : " ", nameOf(event->kind));
        rows += concat(",", nameOf(run.stampAt(position).phase), ",", events, ",", identity);
        if (rows.size() > flushBytes)
            file.write(std::exchange(rows, {}));
    }
    file.write(rows);
}

} // namespace

void writeStepsCsv(const std::filesystem::path& path, std::span<const Run* const> runs)
{
    OutputFile file(path);
    file.write(header());
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (runs[index]->start())
            writeRows(file, *runs[index], index + 1);
    }
    file.commit();
}

void writeLinesCsv(const std::filesystem::path& path, std::span<const Run* const> runs)
{
    constexpr std::array axes{"step", "batch", "event"};
    OutputFile file(path);
    std::string rows = "position,bytes,bytes_per_step,file,line,source,along,run,device,memory\n";
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const RunStart& start = *runs[index]->start();
        const LineTimeline& timeline = *runs[index]->lines();
        for (const LineTimeline::Line& line : timeline.lines) {
            const std::string identity =
                concat(",", line.perStep, ",", csvField(line.place.file), ",", line.place.line, ",",
                       csvField(line.place.source), ",", axes.at(static_cast<std::size_t>(timeline.along)),
                       ",", index + 1, ",", csvField(start.deviceId), ",", nameOf(start.memory), "\n");
            for (const auto& [position, bytes] : line.bytes.points) {
                rows += concat(position, ",", bytes, identity);
                if (rows.size() > flushBytes)
                    file.write(std::exchange(rows, {}));
            }
        }
    }
    file.write(rows);
    file.commit();
}

void writeEpochsCsv(const std::filesystem::path& path, std::span<const Run* const> runs)
{
    std::string rows = "epoch,peak_allocated_bytes,allocated_bytes,reserved_bytes,budget_bytes,splits,loss,"
                       "validation_loss,opt,exp,hmean,seconds,run,engine,memory,data,cost_ratio,chamfer\n";
    const auto field = [](std::optional<double> value) { return value ? concat(*value, ",") : ","; };
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const Run& run = *runs[index];
        for (const EpochEnd& epoch : run.epochs()) {
            const auto splits =
                std::count_if(run.events().begin(), run.events().end(), [&](const RunEvent& event) {
                    return event.kind == EventKind::Split && event.epoch == epoch.epoch;
                });
            rows +=
                concat(epoch.epoch, ",", epoch.peakAllocated, ",", epoch.allocated, ",", epoch.reserved, ",",
                       epoch.budget, ",", splits, ",", field(epoch.loss), field(epoch.validationLoss),
                       field(epoch.opt), field(epoch.exp), field(epoch.hmean), epoch.seconds, ",", index + 1,
                       ",", nameOf(run.training()->engine), ",", nameOf(run.start()->memory), ",",
                       csvField(run.training()->data), ",", field(epoch.costRatio),
                       epoch.chamfer ? toText(*epoch.chamfer) : "", "\n");
        }
    }
    writeFile(path, rows);
}

} // namespace astarscope
