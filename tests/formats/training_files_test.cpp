#include "core/formats/arrays/npz.h"
#include "core/formats/dataset_file.h"
#include "core/formats/io/csv_table.h"
#include "core/formats/io/zip_archive.h"
#include "core/formats/map_file.h"
#include "core/formats/model_file.h"
#include "core/formats/models/encoder_finder.h"
#include "core/formats/models/safetensors.h"
#include "core/formats/models/torch_checkpoint.h"
#include "core/storage/input_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

using namespace std::string_literals;

/// As torch.save writes {"w": a 2x2 tensor with these strides, "x": something that a call would make}.
std::string torchFile(const std::string& strides, const std::string& callee)
{
    const std::string pickle =
        "\x80\x02}(X\1\0\0\0wctorch._utils\n_rebuild_tensor_v2\n((X\7\0\0\0storagectorch\nFloatStorage\nX\1\0\0\0"s +
        "0tQK\0K\2K\2\x86"s + strides + "\x86tRX\1\0\0\0xc"s + callee + "\nX\4\0\0\0true\x85Ru."s;
    const std::array<float, 4> values{1, 2, 3, 4};
    return zip({{"archive/data.pkl", pickle},
                {"archive/data/0", {reinterpret_cast<const char*>(values.data()), sizeof values}}});
}

NamedTensors under(const std::map<std::string, Model>& models)
{
    NamedTensors tensors;
    for (const auto& [prefix, model] : models) {
        for (const auto& [name, tensor] : model.tensors())
            tensors[prefix + name] = tensor;
    }
    return tensors;
}

void writeMaps(const std::filesystem::path& folder, int count)
{
    create_directories(folder);
    for (int seed = 0; seed < count; ++seed)
        writeMapImage(folder / (std::to_string(seed) + ".png"), generateMap(MapKind::Blocks, {12, 9}, seed));
}

std::array<std::size_t, 3> sizesOf(const Dataset& data)
{
    return {data.train.size(), data.validation.size(), data.test.size()};
}

QString skippedIn(const Dataset& data)
{
    QString lines;
    for (const std::string& line : data.skipped)
        lines += QString::fromStdString(line + '\n');
    return lines;
}

} // namespace

class TrainingFilesTest : public QObject {
    Q_OBJECT

private slots:
    void modelsReadBackUnderThePublishedNames()
    {
        const Sandbox folder;
        for (const Model& model :
             {Model({EncoderKind::Cnn, {32, 64}}, 3), Model({EncoderKind::Unet, {4, 8}}, 3)}) {
            writeModel(folder / "model", model);
            const Model read = readModel(folder / "model");
            QCOMPARE(read.kind(), model.kind());
            QCOMPARE(read.parameters, model.parameters);
            QCOMPARE(read.statistics, model.statistics);
        }
        QCOMPARE(Model({EncoderKind::Cnn}, 1).tensors().at("model.12.weight").shape, (Shape{1, 256, 3, 3}));
        QCOMPARE(Model({EncoderKind::Cnn}, 1).tensors().at("model.1.running_mean").shape, Shape{32});
    }

    void opensTheCheckpointOfVersion1()
    {
        const Checkpoint checkpoint = readCheckpoint(sourcePath("tests/data/checkpoint-v1.safetensors"));
        QCOMPARE(checkpoint.epoch, 3);
        QCOMPARE(checkpoint.bestEpoch, 2);
        QCOMPARE(checkpoint.chunk, 5);
        QCOMPARE(checkpoint.optimiser.steps, 12);
        QCOMPARE(checkpoint.bestHmean, 41.5F);
        QCOMPARE(checkpoint.model.parameters, Model({EncoderKind::Unet, {4}}, 1).parameters);
        QCOMPARE(checkpoint.optimiser.moments.back(), 0.25F);
        QCOMPARE(readModel(sourcePath("tests/data/checkpoint-v1.safetensors")).parameters,
                 checkpoint.model.parameters);
    }

    void namesWhatIsWrongWithAModel()
    {
        const Sandbox folder;
        const auto errorOf = [&](const std::string& bytes) {
            return messageOf<InputError>([&] { readModel(folder.write("model", bytes)); });
        };
        const auto errorAfter = [&](const std::function<void(NamedTensors&)>& spoil) {
            NamedTensors tensors = Model({EncoderKind::Cnn, {32}}, 1).tensors();
            spoil(tensors);
            return errorOf(encodeSafetensors({tensors}));
        };
        VERIFY_CONTAINS(errorAfter([](auto& tensors) { tensors.erase("model.1.bias"); }),
                        "model.1.bias is missing");
        VERIFY_CONTAINS(errorAfter([](auto& tensors) {
                            tensors["model.0.weight"].shape = {32, 2, 9, 1};
                        }),
                        "needs 32x2x3x3");
        VERIFY_CONTAINS(errorAfter([](auto& tensors) { tensors["model.0.bias"].values[3] = NAN; }), "NaN");
        VERIFY_CONTAINS(errorAfter([](auto& tensors) {
                            tensors["gain"] = {{1}, {10}};
                        }),
                        "no use for the tensor gain");

        const std::string whole = encodeSafetensors({Model({EncoderKind::Cnn, {32}}, 1).tensors()});
        VERIFY_CONTAINS(errorOf(whole.substr(0, whole.size() - 1)), "cut off");
        VERIFY_CONTAINS(errorOf(whole.substr(0, 100)), "cut off");
        VERIFY_CONTAINS(errorOf(torchFile("K\2K\1", "a\nb").substr(0, 200)), "cut off");
        const std::string header = R"({"w":{"dtype":"F32","shape":[1],"data_offsets":[0,1e308]}})";
        VERIFY_CONTAINS(errorOf(static_cast<char>(header.size()) + std::string(7, '\0') + header),
                        "data_offsets of w must be whole numbers");
        VERIFY_CONTAINS(errorOf("hello, world"), "neither");
    }

    void takesOnlyTensorsFromAPickle()
    {
        const NamedTensors tensors = decodeTorchCheckpoint(torchFile("K\1K\2", "builtins\nprint"), 1 << 20);
        QCOMPARE(tensors.size(), 1U);
        QCOMPARE(tensors.at("w").values, (std::vector<float>{1, 3, 2, 4}));
        VERIFY_CONTAINS(
            messageOf<InputError>([] { decodeTorchCheckpoint(torchFile("K\3K\1", "a\nb"), 1 << 20); }),
            "larger than its storage");
    }

    void findsTheWeightsHoweverTorchSavedThem()
    {
        NamedTensors expected = Model({EncoderKind::Cnn, {32}}, 0).tensors();
        for (auto& [name, tensor] : expected) {
            for (std::size_t index = 0; index < tensor.values.size(); ++index)
                tensor.values[index] = static_cast<float>(index % 17) / 16;
        }
        for (const char* name : {"nested.pt", "module.pt", "older.pt"}) {
            const std::string bytes = readFile(sourcePath("tests/data/torch") / name, 1 << 20);
            const Model model = decodeModel(bytes);
            QCOMPARE(model.parameters, Model::withTensors({EncoderKind::Cnn, {32}}, expected).parameters);
            QCOMPARE(model.statistics, Model::withTensors({EncoderKind::Cnn, {32}}, expected).statistics);
            VERIFY_CONTAINS(messageOf<InputError>([&] { decodeModel(bytes.substr(0, bytes.size() - 30)); }),
                            "cut off");
        }
    }

    void readsSafetensorsOfAnyPrecision()
    {
        const std::string header = R"({"b":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]},)"
                                   R"("h":{"dtype":"F16","shape":[1],"data_offsets":[2,4]},)"
                                   R"("m":{"dtype":"BOOL","shape":[1],"data_offsets":[4,5]}})";
        const NamedTensors tensors = decodeSafetensors(static_cast<char>(header.size()) +
                                                       std::string(7, '\0') + header + "\xc0\x3f\0\xc1\1"s)
                                         .tensors;
        QCOMPARE(tensors.size(), 2U);
        QCOMPARE(tensors.at("b").values, std::vector{1.5F});
        QCOMPARE(tensors.at("h").values, std::vector{-2.5F});
    }

    void choosesAmongEncodersOrSaysWhyNot()
    {
        const Model trained = Model({EncoderKind::Cnn, {32}}, 1);
        const Model other = Model({EncoderKind::Cnn, {32}}, 2);
        QCOMPARE(findEncoder(under({{"ema/", other}, {"net/", trained}})).parameters, trained.parameters);
        QCOMPARE(findEncoder(under({{"best/", trained}, {"last/", trained}})).parameters, trained.parameters);
        VERIFY_CONTAINS(messageOf<InputError>([&] {
                            findEncoder(under({{"best/", trained}, {"last/", other}}));
                        }),
                        "different encoders under 'best/' and 'last/'");

        NamedTensors spoilt = under({{"ema/", other}, {"net/", trained}});
        spoilt.erase("net/model.1.bias");
        VERIFY_CONTAINS(messageOf<InputError>([&] { findEncoder(spoilt); }), "under 'net/'");
        const NamedTensors foreign{{"net/conv1.weight", {{1, 1, 1, 2}, {0, 0}}}};
        VERIFY_CONTAINS(messageOf<InputError>([&] { findEncoder(foreign); }),
                        "it holds net/conv1.weight (1, 1, 1, 2)");
    }

    void findsTheSplitsUnderTheirUsualNames()
    {
        for (const auto& [train, validation, test] :
             {std::array{"train", "val", "test"}, std::array{"Training", "VALID", "Testing"},
              std::array{"", "Validation", "test"}}) {
            const Sandbox folder;
            writeMaps(folder / train, 3);
            writeMaps(folder / validation, 2);
            writeMaps(folder / test, 1);
            const Dataset data = readDataset(folder / "", Moves::Moore);
            QCOMPARE(sizesOf(data), (std::array<std::size_t, 3>{3, 2, 1}));
            QCOMPARE(skippedIn(data), "");
        }
    }

    void saysWhatItPassesOverAndWhy()
    {
        const Sandbox folder;
        for (const char* place : {"", "train", "train/more", "holdout", "val", "val/maps"})
            writeMaps(folder / place, 2);
        folder.write("train/a.scen", "version 1");
        folder.write("val/problems.csv", "map,start_x,start_y,goal_x,goal_y\n./maps/open.csv,0,0,1,0\n");
        folder.write("val/maps/open.csv", "1,1");
        const Dataset data = readDataset(folder / "", Moves::Moore);
        QCOMPARE(sizesOf(data), (std::array<std::size_t, 3>{2, 1, 0}));
        QCOMPARE(skippedIn(data).remove(folder.path() + '/'),
                 "train/a.scen: it is a scenario, which `astarscope scen` solves\n"
                 "each of train/more, holdout: it is a subfolder, and only the data's own train, val and "
                 "test are read\n"
                 "each of 0.png, 1.png: it lies beside the folders of the splits, and belongs in them\n"
                 "each of val/0.png, val/1.png: no row of problems.csv names it\n");
    }

    void arraysThatGoWithMapsAreNoMaps()
    {
        const Sandbox folder;
        using Bytes = std::vector<std::uint8_t>;
        folder.write("x.npy", NpyArray({3, 1, 4}, Bytes{1, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1}).content());
        folder.write("s.npy", NpyArray({3, 1, 4}, Bytes{0, 1, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1}).content());
        folder.write("opt_paths.npy", NpyArray({3, 2}, Bytes{1, 1, 1, 1, 1, 1}).content());
        const Dataset data = readDataset(folder / "", Moves::Moore);
        QCOMPARE(sizesOf(data), (std::array<std::size_t, 3>{1, 1, 1}));
        VERIFY_CONTAINS(skippedIn(data), "s.npy: each of its maps marks one cell");
        VERIFY_CONTAINS(skippedIn(data), "opt_paths.npy: by its name");
    }

    void findsTheSplitsOfAnArchiveInEveryLayout()
    {
        for (const int perSplit : {3, 4, 5}) {
            NpzArrays arrays;
            for (int index = 0; index < 3 * perSplit; ++index) {
                const std::int64_t maps = 3 - index / perSplit;
                const Shape shape = index % perSplit == 1   ? Shape{maps, 1, 1, 2}
                                    : index % perSplit == 2 ? Shape{maps, 1, 1, 1, 2}
                                                            : Shape{maps, 1, 2};
                arrays.emplace("arr_" + std::to_string(index),
                               NpyArray(shape, std::vector<float>(2 * maps, 1)));
            }
            const Sandbox folder;
            const auto file = folder.write("data.npz", encodeNpz(arrays));
            QCOMPARE(sizesOf(readDataset(file, Moves::Moore)), (std::array<std::size_t, 3>{3, 2, 1}));
            QCOMPARE(readMap(file).arrays.size(), 3U);
        }
    }

    void splitsAFolderAndNamesWhatItSkips()
    {
        const Sandbox folder;
        VERIFY_CONTAINS(messageOf<InputError>([&] { readDataset(folder / "", Moves::Moore); }),
                        "holds no usable map");
        for (int seed = 0; seed < 20; ++seed)
            writeMapImage(folder / (std::to_string(seed) + ".png"),
                          generateMap(MapKind::Blocks, {12 + seed % 2, 9}, seed));
        folder.write("notes.txt", "hello");
        const Dataset data = readDataset(folder / "", Moves::Moore);
        QCOMPARE(data.train.size() + data.validation.size() + data.test.size(), 20U);
        QCOMPARE(data.skipped.size(), 1U);
        VERIFY_CONTAINS(data.skipped.front().c_str(), "notes.txt");
        QCOMPARE(readDataset(folder / "", Moves::Moore).test.front().name, data.test.front().name);
    }

    void takesTheUsersOwnProblems()
    {
        const Sandbox folder;
        create_directory(folder / "train");
        writeMapImage(folder / "train/a; b.png", searchFromText({"...#.", "...#."}).map);
        writeMapImage(folder / "train/drawn.png", searchFromText({"..###", "##.##"}).map);
        folder.write("train/problems.csv", "\xef\xbb\xbf"
                                           "My problems\r\nMap;Start_X;start_y;goal_x;goal_y;target\r\n\"a; "
                                           "b.png\";0;0;2;1;drawn.png\r\n;;;\r\n"
                                           "\"a; b.png\"; 1.0;1e+00;0;0\r\n\"a; b.png\";0;0;4;0\r\n\"a; "
                                           "b.png\";3;0;0;0\r\n\"a; b.png\";0;0\r\n");
        const Dataset data = readDataset(folder / "", Moves::Moore);
        QCOMPARE(data.train.size(), 2U);
        QCOMPARE(data.train[0].demonstration, (std::vector{0, 1, 7}));
        QCOMPARE(data.train[1].start, (Point{1, 1}));
        QVERIFY(data.train[1].demonstration.empty());
        QCOMPARE(data.skipped.size(), 3U);
        VERIFY_CONTAINS(data.skipped[0].c_str(), "line 6: no path");
        VERIFY_CONTAINS(data.skipped[1].c_str(), "in a wall");
        VERIFY_CONTAINS(data.skipped[2].c_str(), "no goal_x");
    }

    void readsQuotesAsSpreadsheetsWriteThem()
    {
        using Fields = std::map<std::string, std::string>;
        const std::vector<CsvRow> rows = parseCsvTable(
            "\"A title\nx,\"my\r\nnote\",y\n1, \"a, \"\"b\"\"\r\n\r\n5,c,6\" ,2\n\n3,a 5\" door,4\n7,\"\",8",
            "x");
        QCOMPARE(rows.size(), 3U);
        QVERIFY((rows[0].fields == Fields{{"x", "1"}, {"my\nnote", "a, \"b\"\n\n5,c,6"}, {"y", "2"}}));
        QVERIFY((rows[1].fields == Fields{{"x", "3"}, {"my\nnote", "a 5\" door"}, {"y", "4"}}));
        QVERIFY((rows[2].fields == Fields{{"x", "7"}, {"y", "8"}}));
        QCOMPARE((std::array{rows[0].line, rows[1].line, rows[2].line}),
                 (std::array<std::int64_t, 3>{4, 8, 9}));
        for (const char* text : {"x,y\n1,\"a\n2,b\n", "x,y\n1,\"a\n2,\"b\"\n"})
            VERIFY_CONTAINS(messageOf<InputError>([&] { parseCsvTable(text, "x"); }), "line 2 opens a quote");
    }

    void namesAMissingArray()
    {
        const Sandbox folder;
        const auto path =
            folder.write("data.npz", encodeNpz({{"arr_0", NpyArray({1, 1, 2}, std::vector<float>{1, 1})}}));
        VERIFY_CONTAINS(messageOf<InputError>([&] { readDataset(path, Moves::Moore); }), "arr_1 is missing");
    }
};

static const bool registered = registerSuite<TrainingFilesTest>();

} // namespace astarscope::test

#include "training_files_test.moc"
