// A program written against release 0.1, which uses its public headers broadly. Every later release must
// compile and run it as it stands. Its arguments are the folder of that release's files, and one to write in.

#include "core/device/device_error.h"
#include "core/device/devices.h"
#include "core/formats/dataset_file.h"
#include "core/formats/map_file.h"
#include "core/formats/model_file.h"
#include "core/formats/path_csv.h"
#include "core/formats/scenario_file.h"
#include "core/jobs/forecast.h"
#include "core/jobs/learned_costs.h"
#include "core/jobs/search_job.h"
#include "core/jobs/training_job.h"
#include "core/maps/endpoints.h"
#include "core/maps/generator.h"
#include "core/maps/resize.h"
#include "core/memory/buffer.h"
#include "core/networks/inspection.h"
#include "core/runs/run.h"
#include "core/runs/run_csv.h"
#include "core/runs/run_reader.h"
#include "core/runs/run_writer.h"
#include "core/runs/search_values.h"
#include "core/runs/training_folder.h"
#include "core/runs/training_verdict.h"
#include "core/search/backward_pass.h"
#include "core/training/splitter.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

using namespace astarscope;
namespace fs = std::filesystem;

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace {

constexpr std::int64_t budget = 256 << 20;
int passed = 0;

void expect(bool holds, const char* text)
{
    if (!holds)
        throw std::runtime_error(text);
    ++passed;
}

double magnitudeOf(const std::vector<float>& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, float value) { return sum + std::abs(value); });
}

bool isNear(double value, double wanted)
{
    return std::abs(value - wanted) <= 1e-4 * std::abs(wanted);
}

class HeapAllocator final : public Allocator {
public:
    Allocation allocate(std::size_t bytes, Owner /*owner*/) override
    {
        return {bytes == 0 ? nullptr : std::aligned_alloc(256, (bytes + 255) / 256 * 256)};
    }
    void deallocate(Allocation allocation) noexcept override { std::free(allocation.data); }
};

SearchStart sampleSearch()
{
    const OccupancyMap map = generateMap(MapKind::Rooms, {48, 32}, 3);
    return {"rooms", map, defaultEndpoints(map), {Engine::Sparse, Moves::Moore, 0.5}, Loss::L1};
}

void useMaps(const fs::path& stored, const fs::path& out)
{
    const OccupancyMap map = sampleSearch().map;
    writeMapImage(out / "map.png", map);
    EXPECT(readMap(out / "map.png").map == map);
    EXPECT(readMap(out / "map.png", {.invert = true}).map.count(Cell::Free) == map.count(Cell::Occupied));
    EXPECT(readMap(out / "map.png", {.resize = GridSize{24, 16}}).map == resized(map, {24, 16}));
    EXPECT(readAllMaps(out / "map.png").size() == 1);
    EXPECT(listMaps(stored / "maps").size() == 10);
    EXPECT(!mapExtensions().empty());
    EXPECT(enumNamed<MapKind>("maze") == MapKind::Maze);

    const ScenarioPart part = readScenario(stored / "small.scen").front();
    EXPECT(readScenarioMap(findScenarioMap(stored / "small.scen", part), part).map.size == GridSize{4, 3});
    const WorldFrame frame{{4, 3}, {0.5, 0.5}, {1, 2}};
    EXPECT(frame.cellAt(frame.centreOf({3, 1})) == Point{3, 1});
    EXPECT(encodePathCsv(std::vector<Point>{{0, 0}}, frame).starts_with("x,y,x_m,y_m"));
    try {
        checkEndpoints(map, {{-1, 0}, {0, 0}});
        EXPECT(false);
    } catch (const InputError&) {
        ++passed;
    }
    EXPECT(DeviceError(DeviceFault::Timeout, "").isSticky());
}

void useEngine(Device& device)
{
    const SearchStart start = sampleSearch();
    HeapAllocator allocator;
    const std::size_t cells = start.map.cells.size();
    const auto passable = toDevice(device, allocator, start.map.passableMask(), Owner::Maps);
    const auto targets = toDevice(device, allocator, std::vector<std::uint8_t>(cells), Owner::Maps);
    const Buffer<std::uint8_t> histories(allocator, cells, Owner::Maps);
    const Buffer<float> upstream(allocator, cells, Owner::Maps);
    const Buffer<float> gradient(allocator, cells, Owner::Maps);

    Search search(device, allocator, {start.map.size, {start.endpoints}, passable.data()},
                  {.saveForBackward = true});
    EXPECT(!search.advance(5));
    search.finish();
    EXPECT(search.status(0) == SearchStatus::Found);
    EXPECT(search.steps(0) == 992);
    EXPECT(search.trace(0).pathAtStep(search.steps(0), start.map.size).back() == start.endpoints.goal);
    search.writeHistories(histories.data());
    SavedSearch saved = std::move(search).save();
    EXPECT(isNear(l1Loss(device, allocator, histories.data(), targets.data(), cells, upstream.data()),
                  992.0 / 1536));
    BackwardPass(saved, upstream.data(), gradient.data()).finish();
    EXPECT(isNear(magnitudeOf(toHost(device, gradient)), 0.00057428154));

    const std::vector<int> items(5);
    Splitter splitter(4);
    splitter.average(std::span(items), [](std::span<const int> part, double /*weight*/) {
        if (part.size() > 2)
            throw OutOfMemory("too many");
    });
    EXPECT(splitter.chunk() == 2);
}

void useJobsAndRuns(Device& device, const fs::path& out)
{
    SearchJob job{sampleSearch()};
    job.search.options.engine = Engine::Dense;
    CachingAllocator allocator(device, budget);
    SearchResult result;
    {
        RunWriter writer(out / "search.jsonl");
        result = runSearchJob(job, device, allocator,
                              [&](const std::vector<Record>& records) { writer.append(records); });
    }
    EXPECT(result.outcome == Outcome::Done);
    EXPECT(result.memory.flat().at("allocated_bytes.all.current") == 0);
    const Forecast projected = forecast(shapeOf(job.search), budget, result.trace.steps());
    EXPECT(projected.reservedBytes == result.memory.reservedBytes.all.peak);
    EXPECT(!summarise(projected, {{48, 32}, {}, Loss::L1, false}, budget).empty());

    const Run run = readRun(out / "search.jsonl");
    EXPECT(looksLikeRunFile(out / "search.jsonl"));
    EXPECT(run.search()->pathAt(run.forwardSteps()) == result.path);
    EXPECT(run.memory().sampleAt(10).byOwner[Owner::SavedSteps] == 10 * 1536 * 4);
    EXPECT(!run.memory().layoutAt(10).empty());
    EXPECT(valuesAt(*run.search(), job.search.endpoints.start, 1).g == 0.0);
    EXPECT(SearchValues(*run.search()).softmaxOf(1).size() == 1);
    writeStepsCsv(out / "steps.csv", std::vector{&run});
}

void useNetworks(Device& device, const fs::path& stored, const fs::path& out)
{
    const Model model = readModel(stored / "unet/best.safetensors");
    const SearchStart start = sampleSearch();
    EXPECT(model.kind() == EncoderKind::Unet);
    EXPECT(isNear(magnitudeOf(predictCosts(model, start, device, budget)), 759.0103));
    writeModel(out / "model.safetensors", Model::fromTensors(model.tensors()));
    EXPECT(readModel(out / "model.safetensors").parameters == model.parameters);
    EXPECT(model.untrained(5).parameters == Model::unet(5, {4, 8}).parameters);
    EXPECT(isNear(magnitudeOf(Model::cnn(7, 2).parameters), 725.89261));

    const std::vector<Layer>& layers = model.layers();
    EXPECT(layers.size() == 7);
    EXPECT(layers[2].feed == Feed::Pooled);
    EXPECT(layers[4].feed == Feed::Merged && layers[4].skip == 1 && layers[4].inChannels == 12);
    EXPECT(layers[0].name == "down.0.conv0" && layers[0].norm == Norm::Group && layers[0].bias == -1);
    EXPECT(layers[1].weight == 80 && layers[1].scale == 224 && layers[1].shift == 228);
    EXPECT(Model::cnn(0, 1).layers()[1].running == 64);

    CachingAllocator allocator(device, budget);
    const auto passable = toDevice(device, allocator, start.map.passableMask(), Owner::Maps);
    const Problems problems{start.map.size, {start.endpoints}, passable.data()};
    Encoder encoder(device, allocator, model);
    Optimiser optimiser(encoder, OptimiserKind::Adam, 0.01);
    EncoderPass pass = encoder.forward(problems, EncoderMode::Training);
    EXPECT(pass.sizeOf(2) == GridSize{24, 16} && pass.outputOf(6) == pass.costs());
    const auto byCost = toDevice(device, allocator, std::vector(passable.size(), 1.0F), Owner::Maps);
    const Buffer<float> byParameters(allocator, encoder.parameterCount(), Owner::Parameters);
    encoder.backward(pass, byCost.data(), byParameters.data());
    encoder.updateStatistics(pass);
    optimiser.add(byParameters.data(), 1);
    EXPECT(isNear(magnitudeOf(optimiser.gathered()), 6867.4658));
    optimiser.step();
    EXPECT(optimiser.state().steps == 1 && encoder.model().parameters != model.parameters);
    EXPECT(activationOf(encoder, problems, 3, 7).size == GridSize{24, 16});
    EXPECT(magnitudeOf(inputGradientOf(encoder, problems, {5, 5}).byPassable.values) > 0);
}

void useTraining(Device& device, const fs::path& stored, const fs::path& out)
{
    const Dataset data = readDataset(stored / "maps", Moves::Moore);
    EXPECT(data.train.size() == 8 && data.train[0].map.isPassableAt(data.train[0].goal));
    const TrainingSettings settings =
        withRecipe({.epochs = 3, .seed = 4}, {EncoderKind::Unet, 4, OptimiserKind::Adam, 0.01}, data);
    settings.check();
    EXPECT(settings.recipe().starts_with("--encoder unet --optimiser adam --batch-size 4"));
    EXPECT(settings.searchFor({16, 16}).maxSteps == 64);

    copy(stored / "unet", out / "training");
    TrainingFolder folder(out / "training");
    TrainingJob job{data, settings, folder.findCheckpoint(true)};
    EXPECT(job.resumeFrom->epoch == 2 && job.resumeFrom->recipe.starts_with("--encoder unet"));
    job.save = [&](const Checkpoint& checkpoint) { folder.save(checkpoint); };
    checkTrainingJob(job);
    CachingAllocator allocator(device, budget);
    const TrainingResult result = runTrainingJob(
        job, device, allocator, [&](std::vector<Record> records) { folder.write(std::move(records)); });
    EXPECT(result.outcome == Outcome::Done && result.epochs == 3);

    // A checkpoint that a program puts together from the members that it knows resumes too.
    const Checkpoint last = readCheckpoint(folder.lastCheckpoint());
    writeCheckpoint(out / "copy.safetensors", {last.model, last.optimiser, last.recipe, last.epoch,
                                               last.chunk, last.bestEpoch, last.bestHmean});
    checkTrainingJob({data, settings, readCheckpoint(out / "copy.safetensors")});

    const Run run = readRun(folder.runFile());
    EXPECT(run.epochs().size() == 3 && run.training()->recipe == settings.recipe());
    EXPECT(run.details().at(*run.detailOfEpoch(3))->origin()->reason == DetailReason::Hardest);
    EXPECT(!verdictOnTraining(run).empty() && describe(run.epochs()[0]).starts_with("Epoch 1"));
    writeEpochsCsv(out / "epochs.csv", std::vector{&run});
}

} // namespace

int main(int argc, char** argv)
{
    try {
        EXPECT(argc == 3);
        const fs::path stored = argv[1];
        const fs::path out = argv[2];
        create_directories(out);
        const std::unique_ptr<Device> device = chooseDevice("cpu").device;
        useMaps(stored, out);
        useEngine(*device);
        useJobsAndRuns(*device, out);
        useNetworks(*device, stored, out);
        useTraining(*device, stored, out);
        std::cout << "all " << passed << " expectations hold\n";
    } catch (const std::exception& error) {
        std::cerr << "failed: " << error.what() << '\n';
        return 1;
    }
}
