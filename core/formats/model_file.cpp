#include "core/formats/model_file.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/formats/models/encoder_finder.h"
#include "core/formats/models/safetensors.h"
#include "core/formats/models/torch_checkpoint.h"
#include "core/storage/output_file.h"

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
    std::vector<std::string> widths;
    widths.reserve(architecture.widths.size());
    for (const int width : architecture.widths)
        widths.push_back(std::to_string(width));
    return concat(nameOf(architecture.kind), " inputs=", architecture.inputs, " widths=", joined(widths, ","),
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

/// Other programs' files, and those of release 0.1, do not state their architecture.
Model modelIn(const Safetensors& file)
{
    const auto stated = file.metadata.find(architectureKey);
    if (stated == file.metadata.end())
        return findEncoder(file.tensors);
    return Model::withTensors(parseArchitecture(stated->second),
                              stateDictAt(file.tensors, file.metadata.contains("content") ? "encoder." : ""));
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
    return namingFile(path, [&] { return decodeModel(readFile(path, mostBytes)); });
}

Model decodeModel(std::string_view bytes)
{
    return isTorchCheckpoint(bytes) ? findEncoder(decodeTorchCheckpoint(bytes, mostBytes))
                                    : modelIn(decodeSafetensors(bytes));
}

void writeModel(const std::filesystem::path& path, const Model& model)
{
    writeFile(path,
              encodeSafetensors(
                  {model.tensors(), {{"format", "pt"}, {architectureKey, describe(model.architecture())}}}));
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
         {architectureKey, describe(checkpoint.model.architecture())},
         {"recipe", checkpoint.recipe},
         {"epoch", toText(checkpoint.epoch)},
         {"chunk", toText(checkpoint.chunk)},
         {"best_epoch", toText(checkpoint.bestEpoch)},
         {"optimiser_steps", toText(checkpoint.optimiser.steps)}}};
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

} // namespace astarscope
