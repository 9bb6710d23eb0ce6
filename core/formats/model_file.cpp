#include "core/formats/model_file.h"

#include "core/formats/input_file.h"
#include "core/formats/safetensors.h"
#include "core/formats/torch_checkpoint.h"

namespace astarscope {
namespace {

/// A whole planner's or training module's state holds the encoder's under a prefix, among other things.
NamedTensors encoderIn(NamedTensors tensors)
{
    for (const std::string_view prefix : {"planner.encoder.", "encoder."}) {
        NamedTensors inside;
        for (auto& [name, tensor] : tensors) {
            if (name.starts_with(prefix))
                inside[name.substr(prefix.size())] = std::move(tensor);
        }
        if (!inside.empty())
            return inside;
    }
    return tensors;
}

} // namespace

Model readModel(const std::filesystem::path& path)
{
    constexpr std::uint64_t mostBytes = 256 << 20;
    return namingFile(path, [&] {
        const std::string bytes = readFile(path, mostBytes);
        return Model::fromTensors(encoderIn(bytes.starts_with("PK\3\4")
                                                ? decodeTorchCheckpoint(bytes, mostBytes)
                                                : decodeSafetensors(bytes)));
    });
}

} // namespace astarscope
