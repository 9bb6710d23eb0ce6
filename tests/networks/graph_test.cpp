#include "core/base/random.h"
#include "core/device/devices.h"
#include "core/formats/model_file.h"
#include "core/formats/models/safetensors.h"
#include "core/jobs/learned_costs.h"
#include "core/networks/graph_pass.h"
#include "core/networks/layers/all_layers.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <numeric>

namespace astarscope::test {
namespace {

std::vector<float> drawn(std::size_t count, Random& random)
{
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [&] { return random.fraction() - 0.5; });
    return values;
}

double dot(const std::vector<float>& a, const std::vector<float>& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Has what no encoder has yet: three input channels, pooling with no skip connection, a value that two
/// convolutions read, an output that is used further, and three outputs.
std::shared_ptr<Graph> branchingGraph()
{
    auto graph = std::make_shared<Graph>(3);
    const int trunk = graph->addLayer(graph->add(std::make_unique<AveragePool>(), {0}),
                                      {.name = "a", .outChannels = 4, .norm = Norm::Group}, "n", true);
    const int left = graph->addLayer(trunk, {.name = "b", .outChannels = 2}, {}, true);
    const int right = graph->addLayer(trunk, {.name = "c", .outChannels = 1}, {}, true);
    const int merged = graph->add(std::make_unique<Merge>(), {right, 0});
    graph->outputs = {graph->add(std::make_unique<Scale>(graph->addSlot({"s", {1}})), {merged}), left, right};
    return graph;
}

} // namespace

class GraphTest : public QObject {
    Q_OBJECT

private slots:
    void aBranchingGraphMatchesFiniteDifferences()
    {
        const std::shared_ptr<const Graph> graph = branchingGraph();
        const std::unique_ptr<Device> cpu = openCpu();
        DirectAllocator allocator(*cpu);
        const std::unique_ptr<NetworkKernels> kernels = makeCpuNetworkKernels();
        const TensorShape shape{2, 5, 7, 3};
        Random random(1);
        std::array values{drawn(graph->stateDict.back().offset + 1, random), drawn(shape.values(), random)};
        const auto passOf = [&](const auto& at, EncoderMode mode) {
            return GraphPass({graph, *cpu, allocator, *kernels, at[0].data(), nullptr},
                             toDevice(*cpu, allocator, at[1], Owner::Maps), shape, mode, Owner::Activations);
        };

        GraphPass pass = passOf(values, EncoderMode::Training);
        std::vector<std::vector<float>> upstream;
        for (const int output : graph->outputs)
            upstream.push_back(drawn(pass.shapeOf(output).values(), random));
        std::array gradients = values;
        pass.backward(std::array<const float*, 3>{upstream[0].data(), upstream[1].data(), upstream[2].data()},
                      gradients[0].data(), gradients[1].data(), AfterBackward::Release);

        for (int round = 0; round < 8; ++round) {
            const int part = round % 2;
            const std::vector<float> direction = drawn(values[part].size(), random);
            const auto lossAt = [&](float step) {
                std::array moved = values;
                std::transform(direction.begin(), direction.end(), moved[part].begin(), moved[part].begin(),
                               [step](float along, float value) { return value + step * along; });
                const GraphPass result = passOf(moved, EncoderMode::Inference);
                double loss = 0;
                for (std::size_t index = 0; index < upstream.size(); ++index)
                    loss += dot(upstream[index],
                                toHost(*cpu, result.valuesOf(graph->outputs[index]), upstream[index].size()));
                return loss;
            };
            const double slope = (lossAt(0.002F) - lossAt(-0.002F)) / 0.004;
            VERIFY_AT_MOST(std::abs(slope - dot(gradients[part], direction)), 0.01 * std::abs(slope) + 1e-3);
        }
    }

    void anEncoderTakesAnyChannelsButAMapFitsOnlyTwo()
    {
        const std::unique_ptr<Device> cpu = openCpu();
        DirectAllocator allocator(*cpu);
        const Model model({EncoderKind::Unet, {4, 8}, 3}, 1);
        const Encoder encoder(*cpu, allocator, model);
        const auto pictures = [&] {
            return toDevice(*cpu, allocator, std::vector(2 * 6 * 5 * 3, 0.5F), Owner::Maps);
        };
        const std::vector<float> costs =
            toHost(*cpu, encoder.forward(pictures(), {6, 5}, EncoderMode::Inference).costs(), 60);
        QCOMPARE(costs[7], costs[37]);
        QVERIFY(costs[7] != costs[0]);
        VERIFY_CONTAINS(messageOf<InputError>([&] {
                            encoder.forward(pictures(), {7, 5}, EncoderMode::Inference);
                        }),
                        "grids of 7x5 with 3 channels");
        VERIFY_CONTAINS(
            messageOf<InputError>([&] { predictCosts(model, searchFromText({"S.G"}), *cpu, 1 << 30); }),
            "takes 3 channels");
    }

    void thePublishedConstScalesTheCosts()
    {
        const Model plain = Model::cnn(1, 1);
        NamedTensors tensors = plain.tensors();
        tensors["const"] = {{1}, {10}};
        const SearchStart search = searchFromText({"S.#.", "...G"});
        std::vector<float> expected = predictCosts(plain, search, *openCpu(), 1 << 30);
        std::transform(expected.begin(), expected.end(), expected.begin(),
                       [](float cost) { return 10 * cost; });
        QCOMPARE(predictCosts(decodeModel(encodeSafetensors({tensors})), search, *openCpu(), 1 << 30),
                 expected);
    }

    void otherProgramsModelsLoadAsBefore()
    {
        Safetensors file{.metadata = {{"architecture", "neural-astar"}}};
        for (const auto& [prefix, seed] : {std::pair{"a_teacher.", 1}, std::pair{"encoder.", 2}}) {
            for (const auto& [name, tensor] : Model::cnn(seed, 1).tensors())
                file.tensors[prefix + name] = tensor;
        }
        QCOMPARE(decodeModel(encodeSafetensors(file)).parameters, Model::cnn(2, 1).parameters);
    }

    void aModelFileCarriesItsArchitecture()
    {
        const Sandbox folder;
        const Model model({EncoderKind::Cnn, {5, 7}, 3, true}, 1); // Its tensors' names would not tell.
        writeModel(folder / "model.safetensors", model);
        QVERIFY(readModel(folder / "model.safetensors").architecture() == model.architecture());
        QCOMPARE(readModel(folder / "model.safetensors").parameters, model.parameters);
        QVERIFY(readModel(sourcePath("tests/data/model-with-architecture.safetensors")).architecture() ==
                (Architecture{EncoderKind::Cnn, {32}}));

        const auto refusalOf = [&](const std::string& architecture) {
            return messageOf<InputError>([&] {
                decodeModel(
                    encodeSafetensors({model.tensors(), {{"astarscope.architecture", architecture}}}));
            });
        };
        VERIFY_CONTAINS(refusalOf("lattice inputs=3 widths=5,7"), "from a newer AstarScope");
        VERIFY_CONTAINS(refusalOf("cnn inputs=3 widths=5,7 stride=2"), "from a newer AstarScope");
        VERIFY_CONTAINS(refusalOf("cnn inputs=3 widths=5,8 const"), "needs 8x5x3x3");
        VERIFY_CONTAINS(refusalOf("cnn inputs=3 widths=5,70000"), "1 to 4096 channels");
    }
};

static const bool registered = registerSuite<GraphTest>();

} // namespace astarscope::test

#include "graph_test.moc"
