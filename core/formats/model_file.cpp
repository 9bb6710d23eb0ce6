#include "core/formats/model_file.h"

#include "core/base/text.h"
#include "core/formats/models/encoder_finder.h"
#include "core/formats/models/safetensors.h"
#include "core/formats/models/torch_checkpoint.h"
#include "core/planners/search_rules.h"
#include "core/search/search_settings.h"
#include "core/storage/input_file.h"
#include "core/storage/output_file.h"

#include <iterator>
#include <sstream>

namespace astarscope {
namespace {

constexpr std::uint64_t mostBytes = 512 << 20; // A checkpoint of vgg-unet has 267 MiB.
constexpr std::string_view checkpointFormat = "astarscope-checkpoint";
constexpr int checkpointVersion = 2;
constexpr const char* architectureKey = "astarscope.architecture";
constexpr std::string_view settingPrefix = "setting.";
constexpr std::string_view digestPrefix = "digest.";

/// "tiles inputs=3 widths=8,12 tile=4 exact const", or "guide inputs=1 widths=32,64 moves=moore"
std::string describe(const Architecture& architecture)
{
    return concat(nameOf(architecture.kind), " inputs=", architecture.inputs,
                  " widths=", joined(architecture.widths, ","),
                  architecture.moves ? concat(" moves=", nameOf(*architecture.moves)) : "",
                  architecture.tile > 1 ? concat(" tile=", architecture.tile) : "",
                  architecture.isExact ? " exact" : "", architecture.isScaled ? " const" : "");
}

Architecture parseArchitecture(const std::string& text)
{
    std::istringstream words(text);
    std::string word;
    words >> word;
    Architecture architecture{enumNamed<EncoderKind>(word).value_or(EncoderKind{})};
    while (words >> word) {
        const std::string value = word.substr(word.find('=') + 1);
        std::istringstream numbers(value);
        if (word.starts_with("inputs="))
            numbers >> architecture.inputs;
        else if (word.starts_with("tile="))
            numbers >> architecture.tile;
        else if (word.starts_with("moves="))
            architecture.moves = enumNamed<Moves>(value);
        for (int width = 0; word.starts_with("widths=") && numbers >> width; numbers.ignore())
            architecture.widths.push_back(width);
        architecture.isExact |= word == "exact";
        architecture.isScaled |= word == "const";
    }
    if (describe(architecture) != text)
        throw InputError(
            concat("its architecture, '", text.substr(0, 80), "', is damaged or from a newer AstarScope"));
    return architecture;
}

using Metadata = std::map<std::string, std::string>;

std::string listOf(const std::set<std::uint64_t>& fingerprints)
{
    std::ostringstream text;
    for (const std::uint64_t fingerprint : fingerprints)
        text << (text.tellp() > 0 ? " " : "") << std::hex << fingerprint;
    return std::move(text).str();
}

std::set<std::uint64_t> fingerprintsIn(const std::string& list)
{
    std::istringstream text(list);
    std::set<std::uint64_t> fingerprints{std::istream_iterator<std::uint64_t>(text >> std::hex), {}};
    if (!text.eof())
        throw InputError("its list of the maps that it was trained on is damaged");
    return fingerprints;
}

Metadata metadataOf(const Model& model)
{
    const TrainingRecord& trained = model.trained;
    Metadata metadata{{architectureKey, describe(model.architecture())},
                      {"astarscope.split", trained.isSplitByName ? "by-name" : "by-content"},
                      {"astarscope.training_maps", listOf(trained.trainingMaps)},
                      {"astarscope.validation_maps", listOf(trained.validationMaps)}};
    if (trained.moves)
        metadata["astarscope.moves"] = nameOf(*trained.moves);
    if (trained.gRatio)
        metadata["astarscope.g_ratio"] = exactText(*trained.gRatio);
    return metadata;
}

TrainingRecord recordIn(Metadata metadata)
{
    // A checkpoint from before release 0.3 has only its recipe, which rounds, and perhaps its settings.
    SettingValues rules = valuesInFlags(metadata["recipe"]);
    for (const auto& [key, setting] : {std::pair{"setting.moves", "moves"},
                                       {"setting.g-ratio", "g-ratio"},
                                       {"astarscope.moves", "moves"},
                                       {"astarscope.g_ratio", "g-ratio"}}) {
        if (metadata.contains(key))
            rules[setting] = metadata[key];
    }
    const bool isOurs = metadata.contains(architectureKey) || metadata["content"] == checkpointFormat;
    return {chosenMoves(rules),
            rules.contains("g-ratio") ? std::optional(searchSettings().with(rules).gRatio) : std::nullopt,
            fingerprintsIn(metadata["astarscope.training_maps"]),
            fingerprintsIn(metadata["astarscope.validation_maps"]),
            isOurs && metadata["astarscope.split"] != "by-content"};
}

/// Other programs' files, and those of release 0.1, do not state their architecture.
Model modelIn(const Safetensors& file)
{
    const auto stated = file.metadata.find(architectureKey);
    Model model = stated == file.metadata.end()
                      ? findEncoder(file.tensors)
                      : Model::withTensors(
                            parseArchitecture(stated->second),
                            stateDictAt(file.tensors, file.metadata.contains("content") ? "encoder." : ""));
    model.trained = recordIn(file.metadata);
    // Release 0.1 stated nothing but the format, and wrote the encoder's tensors with no prefix.
    if (file.metadata == Metadata{{"format", "pt"}} &&
        (file.tensors.contains("model.0.weight") || file.tensors.contains("down.0.conv0.weight")))
        model.trained.isSplitByName = true;
    return model;
}

Checkpoint checkpointIn(Safetensors file)
{
    if (file.metadata["content"] != checkpointFormat)
        throw InputError("this is not a training checkpoint");
    const auto number = [&](const std::string& key, std::int64_t lowest) {
        const auto value = parseInteger(file.metadata[key]);
        if (!value || *value < lowest || !std::in_range<int>(*value))
            throw InputError(concat("the checkpoint's ", key, " is missing or out of range"));
        return static_cast<int>(*value);
    };
    if (const int version = number("version", 1); version > checkpointVersion)
        throw InputError(
            concat("this is ", checkpointFormat, " version ", version, ", from a newer AstarScope"));

    Checkpoint checkpoint{modelIn(file),
                          {number("optimiser_steps", 0), std::move(file.tensors["optimiser.moments"].values)},
                          file.metadata["recipe"],
                          number("epoch", 1),
                          number("chunk", 1),
                          number("best_epoch", 1)};
    const std::vector<float>& best = file.tensors["best_hmean"].values;
    if (best.size() != 1 || checkpoint.optimiser.moments.size() != 2 * checkpoint.model.parameters.size())
        throw InputError("the checkpoint's best score or optimiser state is missing, or of another model");
    checkpoint.bestHmean = best.front();
    if (const std::vector<float>& error = file.tensors["best_error"].values; !error.empty())
        checkpoint.bestError = error.front();
    for (const auto& [key, value] : file.metadata) {
        if (key.starts_with(settingPrefix))
            checkpoint.settings[key.substr(settingPrefix.size())] = value;
        else if (key.starts_with(digestPrefix))
            checkpoint.digests[key.substr(digestPrefix.size())] = value;
    }
    return checkpoint;
}

} // namespace

Model readModel(const std::filesystem::path& path)
{
    const auto read = [](const std::filesystem::path& file) {
        return namingFile(file, [&] { return decodeModel(readFile(file, mostBytes)); });
    };
    Model model = read(path);
    // Before release 0.3, only a training's checkpoint said what it was trained for.
    const std::filesystem::path checkpoint = path.parent_path() / "last.safetensors";
    if (!model.trained.moves && path.filename() == "best.safetensors" && isFile(checkpoint)) {
        if (const Model last = read(checkpoint);
            last.architecture() == model.architecture() && last.trained.isSplitByName)
            model.trained = last.trained;
    }
    return model;
}

Model decodeModel(std::string_view bytes)
{
    return isTorchCheckpoint(bytes) ? findEncoder(decodeTorchCheckpoint(bytes, mostBytes))
                                    : modelIn(decodeSafetensors(bytes));
}

void writeModel(const std::filesystem::path& path, const Model& model)
{
    Safetensors file{model.tensors(), metadataOf(model)};
    file.metadata["format"] = "pt";
    writeFile(path, encodeSafetensors(file));
}

Checkpoint readCheckpoint(const std::filesystem::path& path)
{
    return namingFile(path, [&] { return checkpointIn(decodeSafetensors(readFile(path, mostBytes))); });
}

void writeCheckpoint(const std::filesystem::path& path, const Checkpoint& checkpoint)
{
    Safetensors file{
        {{"optimiser.moments", {{std::ssize(checkpoint.optimiser.moments)}, checkpoint.optimiser.moments}},
         {"best_hmean", {{1}, {checkpoint.bestHmean}}}},
        {{"content", std::string(checkpointFormat)},
         {"version", toText(checkpointVersion)},
         {"recipe", checkpoint.recipe},
         {"epoch", toText(checkpoint.epoch)},
         {"chunk", toText(checkpoint.chunk)},
         {"best_epoch", toText(checkpoint.bestEpoch)},
         {"optimiser_steps", toText(checkpoint.optimiser.steps)}}};
    file.metadata.merge(metadataOf(checkpoint.model));
    if (checkpoint.bestError)
        file.tensors["best_error"] = {{1}, {*checkpoint.bestError}};
    for (const auto& [key, value] : checkpoint.settings)
        file.metadata[concat(settingPrefix, key)] = value;
    for (const auto& [key, value] : checkpoint.digests)
        file.metadata[concat(digestPrefix, key)] = value;
    for (auto& [name, tensor] : checkpoint.model.tensors())
        file.tensors["encoder." + name] = std::move(tensor);
    writeFile(path, encodeSafetensors(file));
}

MapOptions readingFor(const Model* model, MapOptions options)
{
    if (model && model->architecture().takesPictures() && !options.tile)
        options.tile = model->architecture().tile;
    return options;
}

} // namespace astarscope
