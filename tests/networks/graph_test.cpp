#include "core/base/random.h"
#include "core/device/devices.h"
#include "core/formats/model_file.h"
#include "core/formats/models/safetensors.h"
#include "core/jobs/search_job.h"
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

/// Has three input channels, pooling with no skip connection, a value that two convolutions read, an output
/// that is used further, and three outputs.
std::shared_ptr<const Graph> branchingGraph()
{
    constexpr Activation smooth = Activation::Sigmoid;
    auto graph = std::make_shared<Graph>(3);
    const int trunk = graph->addLayer(
        graph->add(std::make_unique<AveragePool>(), {0}),
        {.name = "a", .channels = 4, .activation = smooth, .norm = Norm::Group, .hasBias = false});
    const int left = graph->addLayer(trunk, {.name = "b", .channels = 2, .activation = smooth});
    const int right = graph->addLayer(trunk, {.name = "c", .channels = 1, .activation = smooth});
    const int merged = graph->add(std::make_unique<Merge>(), {right, 0});
    graph->outputs = {graph->add(std::make_unique<Scale>(graph->addSlot({"s", {1}})), {merged}), left, right};
    return graph;
}

/// Has blocks that pass the edges, 1x1 layers, a residual layer, and max-pooling of odd sides.
std::shared_ptr<const Graph> residualGraph()
{
    auto graph = std::make_shared<Graph>(3);
    const int trunk =
        graph->addLayer(graph->add(std::make_unique<SpaceToDepth>(2), {0}), {"a", 5, 1, Activation::None});
    const int sum =
        graph->add(std::make_unique<Add>(), {trunk, graph->addLayer(trunk, {"b", 5, 3, Activation::Relu})});
    graph->outputs = {
        graph->addLayer(graph->add(std::make_unique<MaxPool>(), {sum}), {"c", 2, 1, Activation::None}), sum};
    return graph;
}

/// A graph's passes on the test device, from parameters and an input in host memory.
class Bench {
public:
    using Values = std::array<std::vector<float>, 2>;

    Bench(std::shared_ptr<const Graph> graph, TensorShape shape) : m_graph(std::move(graph)), m_shape(shape)
    {
    }

    std::vector<std::vector<float>> outputsAt(const Values& values)
    {
        const GraphPass pass = forward(values, EncoderMode::Inference);
        std::vector<std::vector<float>> outputs;
        for (const int output : m_graph->outputs)
            outputs.push_back(toHost(*m_device, pass.valuesOf(output), pass.shapeOf(output).values()));
        return outputs;
    }

    Values gradientsAt(const Values& values, const std::vector<std::vector<float>>& upstream)
    {
        std::vector<Buffer<float>> held;
        std::vector<const float*> byOutputs;
        byOutputs.reserve(upstream.size());
        for (const std::vector<float>& byOutput : upstream)
            byOutputs.push_back(held.emplace_back(place(byOutput)).data());
        const Buffer<float> byParameters = place(values[0]);
        const Buffer<float> byInput = place(values[1]);
        forward(values, EncoderMode::Training)
            .backward(byOutputs, byParameters.data(), byInput.data(), AfterBackward::Release);
        return {toHost(*m_device, byParameters), toHost(*m_device, byInput)};
    }

private:
    Buffer<float> place(const std::vector<float>& values)
    {
        return toDevice(*m_device, m_allocator, values, Owner::Maps);
    }

    GraphPass forward(const Values& values, EncoderMode mode)
    {
        m_parameters = place(values[0]);
        return {{m_graph, *m_device, m_allocator, *m_kernels, m_parameters.data(), nullptr},
                place(values[1]),
                m_shape,
                mode,
                Owner::Activations};
    }

    std::shared_ptr<const Graph> m_graph;
    TensorShape m_shape;
    std::unique_ptr<Device> m_device = openTestDevice();
    DirectAllocator m_allocator{*m_device};
    std::unique_ptr<NetworkKernels> m_kernels = makeNetworkKernels(*m_device);
    Buffer<float> m_parameters;
};

void checkByFiniteDifferences(const std::shared_ptr<const Graph>& graph)
{
    const TensorShape shape{2, 5, 7, 3};
    Bench bench(graph, shape);
    Random random(1);
    const Slot& last = graph->stateDict.back();
    const Bench::Values values{drawn(last.offset + last.size, random), drawn(shape.values(), random)};
    std::vector<std::vector<float>> upstream = bench.outputsAt(values);
    for (std::vector<float>& byOutput : upstream)
        byOutput = drawn(byOutput.size(), random);
    const Bench::Values gradients = bench.gradientsAt(values, upstream);

    for (int round = 0; round < (testsOnCpu() ? 8 : 2); ++round) {
        const int part = round % 2;
        const std::vector<float> direction = drawn(values[part].size(), random);
        const auto lossAt = [&](float step) {
            Bench::Values moved = values;
            std::transform(direction.begin(), direction.end(), moved[part].begin(), moved[part].begin(),
                           [step](float along, float value) { return value + step * along; });
            const std::vector<std::vector<float>> outputs = bench.outputsAt(moved);
            return std::inner_product(outputs.begin(), outputs.end(), upstream.begin(), 0.0, std::plus(),
                                      dot);
        };
        const double slope = (lossAt(0.001F) - lossAt(-0.001F)) / 0.002;
        VERIFY_AT_MOST(std::abs(slope - dot(gradients[part], direction)), 0.01 * std::abs(slope) + 1e-3);
    }
}

std::vector<float> costsOf(const Model& model, const SearchStart& search)
{
    const std::unique_ptr<Device> cpu = openCpu();
    CachingAllocator allocator(*cpu, 1 << 30);
    return runSearchJob({.search = search, .model = std::make_shared<Model>(model)}, *cpu, allocator)
        .search.cost;
}

} // namespace

class GraphTest : public QObject {
    Q_OBJECT

private slots:
    void aBranchingGraphMatchesFiniteDifferences() { checkByFiniteDifferences(branchingGraph()); }
    void aResidualGraphMatchesFiniteDifferences() { checkByFiniteDifferences(residualGraph()); }

    void blocksAndPoolsPassOddEdges()
    {
        const auto graph = std::make_shared<Graph>(2);
        graph->outputs = {graph->add(std::make_unique<SpaceToDepth>(2), {0}),
                          graph->add(std::make_unique<MaxPool>(), {0})};
        const auto outputs =
            Bench(graph, {1, 2, 3, 2}).outputsAt({{{0}, {1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6}}});
        QCOMPARE(outputs[0], (std::vector<float>{1, -1, 2, -2, 4, -4, 5, -5, 3, -3, 0, 0, 6, -6, 0, 0}));
        QCOMPARE(outputs[1], (std::vector<float>{5, -1, 6, -3}));
    }

    void anEncoderOfThreeChannelsRefusesAMap()
    {
        const Model model({EncoderKind::Unet, {4, 8}, 3}, 1);
        VERIFY_CONTAINS(messageOf<InputError>([&] { costsOf(model, searchFromText({"S.G"})); }),
                        "takes colour pictures");
    }

    void thePublishedConstScalesTheCosts()
    {
        const Model plain = Model({EncoderKind::Cnn, {32}}, 1);
        NamedTensors tensors = plain.tensors();
        tensors["const"] = {{1}, {10}};
        const SearchStart search = searchFromText({"S.#.", "...G"});
        std::vector<float> expected = costsOf(plain, search);
        std::transform(expected.begin(), expected.end(), expected.begin(),
                       [](float cost) { return 10 * cost; });
        QCOMPARE(costsOf(decodeModel(encodeSafetensors({tensors})), search), expected);
    }

    void otherProgramsModelsLoadAsBefore()
    {
        Safetensors file{.metadata = {{"architecture", "neural-astar"}}};
        for (const auto& [prefix, seed] : {std::pair{"a_teacher.", 1}, std::pair{"encoder.", 2}}) {
            for (const auto& [name, tensor] : Model({EncoderKind::Cnn, {32}}, seed).tensors())
                file.tensors[prefix + name] = tensor;
        }
        QCOMPARE(decodeModel(encodeSafetensors(file)).parameters,
                 Model({EncoderKind::Cnn, {32}}, 2).parameters);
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
