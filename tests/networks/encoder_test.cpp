#include "core/base/random.h"
#include "core/diagnostics/self_check.h"
#include "core/memory/size_rules.h"
#include "core/memory/workspace.h"
#include "core/networks/inspection.h"
#include "core/networks/kernels.h"
#include "core/networks/optimiser.h"
#include "tests/gpu_check/convolution_check.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

/// A batch on the test device, whose loss is the sum of the costs weighted by its upstream gradient.
struct Bench {
    explicit Bench(HostBatch hostBatch = sampleBatch(MapKind::Blocks, {7, 5}, 2, 0, 1))
        : batch(std::move(hostBatch))
    {
    }

    const Problems& problemsFor(const Model& model)
    {
        pictures =
            toDevice(*device, allocator, samplePictures(model.architecture(), passable.size()), Owner::Maps);
        problems.pictures = pictures.data();
        return problems;
    }

    std::vector<float> costsOf(const Model& model, EncoderMode mode)
    {
        return toHost(*device, Encoder(*device, allocator, model).forward(problemsFor(model), mode).costs(),
                      passable.size());
    }

    double lossOf(const Model& model, EncoderMode mode)
    {
        const std::vector<float> costs = costsOf(model, mode);
        return std::inner_product(costs.begin(), costs.end(), batch.upstream.begin(), 0.0);
    }

    /// By the parameters, and by the input.
    std::pair<std::vector<float>, std::vector<float>> gradientsOf(const Model& model, EncoderMode mode)
    {
        const Encoder encoder(*device, allocator, model);
        const auto byCost = toDevice(*device, allocator, batch.upstream, Owner::Maps);
        const Buffer<float> byParameters(allocator, model.parameters.size(), Owner::Parameters);
        const int tile = model.architecture().tile;
        const Buffer<float> byInput(allocator, passable.size() * tile * tile * model.architecture().inputs,
                                    Owner::Activations);
        EncoderPass pass = encoder.forward(problemsFor(model), mode);
        encoder.backward(pass, byCost.data(), byParameters.data(), byInput.data());
        return {toHost(*device, byParameters), toHost(*device, byInput)};
    }

    HostBatch batch;
    std::unique_ptr<Device> device = openTestDevice();
    DirectAllocator allocator{*device};
    Buffer<std::uint8_t> passable = toDevice(*device, allocator, batch.passable, Owner::Maps);
    Buffer<std::uint8_t> pictures;
    Problems problems{batch.size, batch.endpoints, passable.data()};
};

/// With no scale at 1 and no shift at 0, so that leaving one out shows.
Model jittered(Model model)
{
    Random random(1);
    for (std::vector<float>* values : {&model.parameters, &model.statistics}) {
        for (float& value : *values)
            value += static_cast<float>(0.2 * (random.fraction() - 0.5));
    }
    return model;
}

const Architecture smallTiles{
    .kind = EncoderKind::Tiles, .widths = {5, 4}, .inputs = 3, .isScaled = true, .tile = 3};
const Architecture smallCnnDown{
    .kind = EncoderKind::CnnDown, .widths = {3, 4}, .inputs = 4, .isScaled = true};
const Architecture smallVggUnet{.kind = EncoderKind::VggUnet, .widths = {4, 4, 4, 4, 4}, .inputs = 1};

/// The median of several step sizes' estimates, since any one may straddle a kink of ReLU.
double slopeAlong(const std::function<double(float)>& lossAt)
{
    std::vector<double> slopes;
    for (const float step : {2e-3F, 7e-4F, 3e-4F})
        slopes.push_back((lossAt(step) - lossAt(-step)) / (2 * step));
    std::sort(slopes.begin(), slopes.end());
    return slopes[1];
}

} // namespace

class EncoderTest : public QObject {
    Q_OBJECT

private slots:
    void aStepAgreesWithPlainConvolutions()
    {
        for (const Model& model :
             {Model({EncoderKind::Cnn, {32, 64}}, 1), Model({EncoderKind::Unet, {4, 8, 12}}, 1),
              Model(smallTiles, 1), Model(smallCnnDown, 1), Model(smallVggUnet, 1)}) {
            const CheckResult result = checkTrainingStep(*openTestDevice(), jittered(model));
            QVERIFY2(result.passed, result.detail.c_str());
        }
    }

    void convolutionsOfEveryShapeAgreeWithPlainOnes()
    {
        if (!testsOnCpu())
            QSKIP("These shapes are the edge cases of the CPU's tiles and blocks");
        for (const Convolution convolution :
             {Convolution{{2, 27, 37, 2}, 8}, Convolution{{1, 1, 1, 8}, 8}, Convolution{{2, 3, 13, 20}, 8},
              Convolution{{1, 5, 12, 28}, 12}, Convolution{{2, 4, 25, 8}, 1}, Convolution{{1, 2, 26, 9}, 7},
              Convolution{{1, 9, 2, 48}, 16}, Convolution{{2, 9, 14, 64}, 128},
              Convolution{{3, 1, 3, 128}, 64}, Convolution{{2, 5, 30, 256}, 1}, Convolution{{1, 1, 1, 16}, 1},
              Convolution{{1, 17, 19, 64}, 128}, Convolution{{1, 1, 257, 48}, 32},
              Convolution{{7, 30, 33, 16}, 16}, Convolution{{2, 50, 45, 7}, 19, 1},
              Convolution{{3, 4, 5, 32}, 1, 1}}) {
            const CheckResult result = checkConvolution(*openTestDevice(), convolution);
            QVERIFY2(result.passed, (result.name + ": " + result.detail).c_str());
        }
    }

    void aConvolutionInSeveralBandsAgreesWithAPlainOne()
    {
        const CheckResult result = checkConvolution(*openTestDevice(), convolutionOfTwoBands);
        QVERIFY2(result.passed, result.detail.c_str());
    }

    void lookingInsideUsesWorkspaceAndGivesItAllBack()
    {
        Bench bench(sampleBatch(MapKind::Blocks, {9, 6}, 1, 0, 1));
        const Model model = jittered(Model({EncoderKind::Unet, {4, 8}}, 1));
        CachingAllocator allocator(*bench.device, 64 * mebibyte);
        const Encoder encoder(*bench.device, allocator, model);
        const OwnerBytes before = allocator.stats().byOwner;
        const std::size_t earlierChanges = (allocator.startJournal(), allocator.takeChanges().size());
        QCOMPARE(earlierChanges, 2U); // One segment, with the parameters in it.

        VERIFY_AT_MOST(relativeError(activationOf(encoder, bench.problems, 6, 0).values,
                                     bench.costsOf(model, EncoderMode::Inference)),
                       1e-6);
        const Plane pooled = activationOf(encoder, bench.problems, 2, 7);
        QVERIFY(pooled.size == (GridSize{5, 3}));
        QVERIFY(pooled.values != activationOf(encoder, bench.problems, 2, 6).values);

        bench.batch.upstream.assign(9 * 6, 0);
        bench.batch.upstream[2 * 9 + 4] = 1;
        const std::vector<float> expected = bench.gradientsOf(model, EncoderMode::Differentiable).second;
        const InputGradient gradient = inputGradientOf(encoder, bench.problems, {4, 2});
        QVERIFY(expected[2 * 21] != 0);
        QVERIFY(gradient.byPassable.values[21] == expected[2 * 21]);
        QVERIFY(gradient.byEnds.values[21] == expected[2 * 21 + 1]);

        VERIFY_CONTAINS(messageOf<InputError>([&] { activationOf(encoder, bench.problems, 2, 8); }),
                        "no channel 8");
        VERIFY_CONTAINS(messageOf<InputError>([&] {
                            inputGradientOf(encoder, bench.problems, {9, 0});
                        }),
                        "off the map");
        QVERIFY(allocator.stats().byOwner == before);
        for (const MemoryChange& change : allocator.takeChanges())
            QVERIFY(change.action != MemoryAction::Allocate || change.owner == Owner::Workspace);
    }

    void everyTensorsGradientMatchesFiniteDifferences()
    {
        if (!testsOnCpu())
            QSKIP("Other devices are compared with the CPU");
        Bench bench;
        for (const auto& [untouched, mode] :
             {std::pair{Model({EncoderKind::Cnn, {32, 64}}, 1), EncoderMode::Training},
              std::pair{Model({EncoderKind::Cnn, {32, 64}}, 1), EncoderMode::Differentiable},
              std::pair{Model({EncoderKind::Unet, {8, 8, 12}}, 1), EncoderMode::Training},
              std::pair{Model(smallTiles, 1), EncoderMode::Training},
              std::pair{Model(smallCnnDown, 1), EncoderMode::Training},
              std::pair{Model(smallVggUnet, 1), EncoderMode::Differentiable}}) {
            const Model model = jittered(untouched);
            Model gradient = model;
            gradient.parameters = bench.gradientsOf(model, mode).first;
            for (const auto& [name, tensor] : gradient.tensors()) {
                if (name.find("running") != std::string::npos)
                    continue;
                // Along the gradient itself the slope is its length; where that is 0, any direction must be
                // flat.
                const double length = std::sqrt(std::inner_product(tensor.values.begin(), tensor.values.end(),
                                                                   tensor.values.begin(), 0.0));
                const double slope = slopeAlong([&, &name = name, &tensor = tensor, mode = mode](float step) {
                    NamedTensors moved = model.tensors();
                    for (std::size_t i = 0; i < tensor.values.size(); ++i)
                        moved[name].values[i] +=
                            step * static_cast<float>(length > 0 ? tensor.values[i] / length : 1);
                    return bench.lossOf(Model::withTensors(model.architecture(), moved), mode);
                });
                QVERIFY2(std::abs(slope - length) <= 0.02 * length + 2e-3,
                         qPrintable(QString("%1: %2, not %3").arg(name.c_str()).arg(length).arg(slope)));
            }
        }
    }

    void theInputGradientMatchesFiniteDifferences()
    {
        if (!testsOnCpu())
            QSKIP("Other devices are compared with the CPU");
        // An input is 0 or 1, but scaling a channel's first weights is the same as scaling that channel.
        Bench bench;
        const Model model = jittered(Model({EncoderKind::Unet, {8, 8}}, 2));
        const std::vector<float> byInput = bench.gradientsOf(model, EncoderMode::Differentiable).second;
        std::array<double, 2> expected{};
        for (std::size_t cell = 0; cell < bench.batch.passable.size(); ++cell)
            expected[0] += byInput[2 * cell] * static_cast<float>(bench.batch.passable[cell]);
        for (std::size_t map = 0; map < 2; ++map) {
            for (const Point end : {bench.batch.endpoints[map].start, bench.batch.endpoints[map].goal})
                expected[1] +=
                    byInput[2 * (map * bench.batch.size.cells() + bench.batch.size.indexOf(end)) + 1];
        }
        for (int channel = 0; channel < 2; ++channel) {
            const double slope = slopeAlong([&](float step) {
                Model scaled = model;
                for (int weight = 0; weight < 8 * 2 * 9; ++weight)
                    scaled.parameters[weight] *= weight / 9 % 2 == channel ? 1 + step : 1;
                return bench.lossOf(scaled, EncoderMode::Inference);
            });
            QVERIFY(std::abs(slope) > 0.02);
            VERIFY_AT_MOST(std::abs(slope - expected.at(channel)), 0.02 * std::abs(slope) + 2e-3);
        }
    }

    void aUnetTakesAnySizeAndTreatsEachMapAlone()
    {
        const Model model = jittered(Model({EncoderKind::Unet, {4, 4, 8, 8}}, 1));
        for (const GridSize size : {GridSize{1, 1}, GridSize{2, 9}, GridSize{13, 6}}) {
            const std::vector<float> alone =
                Bench(sampleBatch(MapKind::Blocks, size, 1, 0, 1)).costsOf(model, EncoderMode::Inference);
            const std::vector<float> together =
                Bench(sampleBatch(MapKind::Blocks, size, 3, 0, 1)).costsOf(model, EncoderMode::Training);
            VERIFY_AT_MOST(relativeError(together, alone), 1e-5);
        }
    }

    void activationsGoWithTheBackwardPass()
    {
        Bench bench(sampleBatch(MapKind::Blocks, {16, 16}, 1, 0, 1));
        CachingAllocator allocator(*bench.device, 64 * mebibyte);
        const Encoder encoder(*bench.device, allocator, Model({EncoderKind::Unet, {8, 8}}, 1));
        const auto held = [&] { return allocator.stats().byOwner[Owner::Activations]; };
        const std::int64_t forInference = (encoder.forward(bench.problems, EncoderMode::Inference),
                                           allocator.stats().allocatedBytes.all.peak);
        QCOMPARE(held(), 0);

        EncoderPass pass = encoder.forward(bench.problems, EncoderMode::Training);
        const std::int64_t kept = held();
        QVERIFY(allocator.stats().allocatedBytes.all.peak > forInference);
        encoder.backward(pass, pass.costs(), nullptr);
        VERIFY_AT_MOST(10 * held(), kept);
        QCOMPARE(allocator.stats().byOwner[Owner::Workspace], 0);
        QVERIFY_THROWS_EXCEPTION(std::logic_error, encoder.backward(pass, pass.costs(), nullptr));
    }

    void optimisersFollowTheirFormulas()
    {
        // After gradients of 2 and then -1, at a rate of 0.1.
        const double rmsProp = -0.1 * (2 / std::sqrt(0.04) - 1 / std::sqrt(0.0496));
        const double adam = -0.1 * (1 + (0.08 / 0.19) / std::sqrt(0.004996 / 0.001999));
        for (const auto& [kind, change] :
             {std::pair{OptimiserKind::RmsProp, rmsProp}, std::pair{OptimiserKind::Adam, adam}}) {
            Bench bench;
            const Model model = Model({EncoderKind::Unet, {4}}, 1);
            Encoder encoder(*bench.device, bench.allocator, model);
            const auto ones = toDevice(*bench.device, bench.allocator,
                                       std::vector(model.parameters.size(), 1.0F), Owner::Parameters);
            Optimiser first(encoder, kind, 0.1);
            first.add(ones.data(), 0.5);
            first.add(ones.data(), 1.5);
            first.step();
            Optimiser resumed(encoder, kind, 0.1);
            resumed.restore(first.state());
            resumed.add(ones.data(), -1);
            resumed.step();
            VERIFY_AT_MOST(std::abs(encoder.model().parameters.back() - model.parameters.back() - change),
                           1e-5);
        }
    }
};

static const bool registered = registerSuite<EncoderTest>();

} // namespace astarscope::test

#include "encoder_test.moc"
