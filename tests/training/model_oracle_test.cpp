#include "core/formats/arrays/npz.h"
#include "core/formats/dataset_file.h"
#include "core/formats/model_file.h"
#include "core/memory/size_rules.h"
#include "core/training/trainer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

/// Each with its own start, and its target if the arrays have one.
std::vector<Example> examplesIn(const NpzArrays& arrays)
{
    constexpr GridSize size{32, 32};
    const auto pointAt = [&](const char* name, std::int64_t map) {
        return Point{static_cast<int>(arrays.at(name)[2 * map]),
                     static_cast<int>(arrays.at(name)[2 * map + 1])};
    };
    std::vector<Example> examples;
    for (std::int64_t map = 0; map < arrays.at("free").shape()[0]; ++map) {
        Example& example = examples.emplace_back(
            Example{"", OccupancyMap(size, Cell::Free), pointAt("goal", map), pointAt("start", map)});
        for (int cell = 0; cell < size.cells(); ++cell) {
            example.map.cells[cell] =
                arrays.at("free")[map * size.cells() + cell] != 0 ? Cell::Free : Cell::Occupied;
            if (arrays.contains("target") && arrays.at("target")[map * size.cells() + cell] != 0)
                example.demonstration.push_back(cell);
        }
    }
    return examples;
}

std::vector<Task> tasksOf(const std::vector<Example>& examples)
{
    std::vector<Task> tasks;
    Random random(0);
    std::transform(examples.begin(), examples.end(), std::back_inserter(tasks),
                   [&](const Example& example) { return drawTrainingTask(example, Moves::Moore, random); });
    return tasks;
}

/// The largest difference, and the largest expected value.
std::pair<double, double> compare(const std::vector<float>& actual, const NpyArray& expected)
{
    std::pair<double, double> largest{0, 0};
    for (std::int64_t i = 0; i < expected.size(); ++i) {
        const double difference = std::isnan(actual.at(i)) ? INFINITY : std::abs(actual[i] - expected[i]);
        largest = {std::max(largest.first, difference), std::max(largest.second, std::abs(expected[i]))};
    }
    return largest;
}

} // namespace

/// Compares with the authors' trained model, and with outputs of the published implementation.
class ModelOracleTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device = openTestDevice();
    CachingAllocator m_allocator{*m_device, gibibyte};

    static Model published() { return readModel(referencePath("oracle/model/mazes_032_cnn.ckpt")); }

private slots:
    void initTestCase()
    {
        if (!exists(referencePath("oracle/model")))
            QSKIP("There is no ../shared/oracle/model beside the checkout");
    }

    void predictsTheSameCostsAndHistories()
    {
        const NpzArrays arrays = readNpz(referencePath("oracle/model/inference.npz"));
        const std::vector<Example> examples = examplesIn(arrays);
        const std::vector<Task> tasks = tasksOf(examples);
        const auto passable = toDevice(*m_device, m_allocator, passableOf(tasks), Owner::Maps);
        const Problems problems = problemsOf(tasks, passable.data());
        const EncoderPass pass =
            Encoder(*m_device, m_allocator, published()).forward(problems, EncoderMode::Inference);
        const HostBatch batch{problems.size, problems.endpoints, passableOf(tasks),
                              toHost(*m_device, pass.costs(), passable.size())};
        const double error = compare(batch.cost, arrays.at("cost")).first;

        const std::vector<std::uint8_t> histories = solveForTest(batch, {}).histories;
        const auto expected = arrays.at("history").values<std::uint8_t>();
        int same = 0;
        for (std::ptrdiff_t first = 0; first < std::ssize(expected); first += 1024)
            same += std::equal(histories.begin() + first, histories.begin() + first + 1024,
                               expected.begin() + first)
                        ? 1
                        : 0;
        qInfo("largest error of a cost: %.1e; equal histories: %d", error, same);
        VERIFY_AT_MOST(error, 1e-4);
        QVERIFY(same >= 98);
    }

    void takesTheSameTrainingStep()
    {
        const NpzArrays arrays = readNpz(referencePath("oracle/model/training_step.npz"));
        const std::vector<Example> examples = examplesIn(arrays);
        const SearchSite site(*m_device, m_allocator);
        Trainer trainer(site, published(), {.search = {.horizon = Horizon::Batch}}, Splitter(8));
        VERIFY_AT_MOST(std::abs(trainer.gather(tasksOf(examples)) - arrays.at("loss")[0]), 1e-9);

        Model stepped = trainer.encoder().model();
        stepped.parameters = trainer.optimiser().gathered();
        double worst = 0;
        for (const auto& [name, tensor] : stepped.tensors()) {
            const auto [difference, largest] = compare(
                tensor.values, arrays.at(arrays.contains("grad." + name) ? "grad." + name : "after." + name));
            worst = std::max(worst, difference /
                                        std::max(largest, 1e-9)); // A bias before batch norm has no gradient.
        }
        qInfo("largest error, relative to its tensor's largest entry: %.1e", worst);
        VERIFY_AT_MOST(worst, 1e-3);
    }

    void readsThePublicMazesAndFollowsTheirMoves()
    {
        const Dataset data = readDataset(referencePath("maps/numpy/mazes_032_moore_c8.npz"), Moves::Moore);
        QCOMPARE((std::array{data.train.size(), data.validation.size(), data.test.size()}),
                 (std::array<std::size_t, 3>{800, 100, 100}));
        QCOMPARE(data.train.front().map.count(Cell::Free), 927);
        std::vector<Example> withoutMoves = data.test;
        for (Example& example : withoutMoves)
            example.bestMoves.clear();
        const std::vector<Task> tasks = tasksOf(data.test);
        QVERIFY(targetsOf(tasks) != targetsOf(tasksOf(withoutMoves)));
        for (const Task& task : tasks)
            QCOMPARE(static_cast<double>(task.target.size()), task.shortestLength);
    }
};

static const bool registered = registerSuite<ModelOracleTest>();

} // namespace astarscope::test

#include "model_oracle_test.moc"
