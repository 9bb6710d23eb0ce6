#include "core/formats/model_file.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/formats/models/encoder_finder.h"
#include "core/formats/models/safetensors.h"
#include "core/formats/models/torch_checkpoint.h"
#include "core/storage/output_file.h"

namespace astarscope {
namespace {

constexpr std::uint64_t mostBytes = 256 << 20;
constexpr std::string_view checkpointFormat = "astarscope-checkpoint";
constexpr int checkpointVersion = 2;
constexpr std::string_view settingPrefix = "setting.";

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

    Checkpoint checkpoint{findEncoder(file.tensors),
                          {number("optimiser_steps", 0), std::move(file.tensors["optimiser.moments"].values)},
                          file.metadata["recipe"],
                          number("epoch", 1),
                          number("chunk", 1),
                          number("best_epoch", 1)};
    const std::vector<float>& best = file.tensors["best_hmean"].values;
    if (best.size() != 1 || checkpoint.optimiser.moments.size() != 2 * checkpoint.model.parameters.size())
        throw InputError("the checkpoint's best score or optimiser state is missing, or of another model");
    checkpoint.bestHmean = best.front();
    for (const auto& [key, value] : file.metadata) {
        if (key.starts_with(settingPrefix))
            checkpoint.settings[key.substr(settingPrefix.size())] = value;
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
    return findEncoder(isTorchCheckpoint(bytes) ? decodeTorchCheckpoint(bytes, mostBytes)
                                                : decodeSafetensors(bytes).tensors);
}

void writeModel(const std::filesystem::path& path, const Model& model)
{
    writeFile(path, encodeSafetensors({model.tensors(), {{"format", "pt"}}}));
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
    for (const auto& [key, value] : checkpoint.settings)
        file.metadata[concat(settingPrefix, key)] = value;
    for (auto& [name, tensor] : checkpoint.model.tensors())
        file.tensors["encoder." + name] = std::move(tensor);
    writeFile(path, encodeSafetensors(file));
}

} // namespace astarscope
