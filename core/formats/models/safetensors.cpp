#include "core/formats/models/safetensors.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/models/element_types.h"

#include <nlohmann/json.hpp>

#include <cstring>

namespace astarscope {
namespace {

/// The JSON library would cast any number, however large or fractional.
std::vector<std::int64_t> countsIn(const std::string& name, const nlohmann::json& entry,
                                   const std::string& key)
{
    std::vector<std::int64_t> counts;
    for (const nlohmann::json& number : entry.at(key)) {
        if (!number.is_number_integer() || counts.emplace_back(number.get<std::int64_t>()) < 0)
            throw InputError(
                concat("its header is damaged: the ", key, " of ", name, " must be whole numbers from 0"));
    }
    return counts;
}

NamedTensor readTensor(const std::string& name, const nlohmann::json& entry, const ElementType& type,
                       std::string_view data)
{
    const nlohmann::json offsets = countsIn(name, entry, "data_offsets");
    const auto [begin, end] = offsets.get<std::pair<std::uint64_t, std::uint64_t>>();
    if (begin > end || end > data.size())
        throw InputError(concat("the file is cut off: it ends before the values of ", name));
    NamedTensor tensor{countsIn(name, entry, "shape"), std::vector<float>((end - begin) / type.bytes)};
    for (std::size_t index = 0; index < tensor.values.size(); ++index)
        tensor.values[index] = type.at(data.substr(begin), index);
    return tensor;
}

} // namespace

Safetensors decodeSafetensors(std::string_view bytes)
{
    constexpr std::uint64_t longestHeader = 32 << 20; // It may list the fingerprints of a million maps.
    std::uint64_t headerBytes = 0;
    if (bytes.size() <= sizeof headerBytes || bytes[sizeof headerBytes] != '{')
        throw InputError("this is neither a safetensors file nor a PyTorch checkpoint");
    std::memcpy(&headerBytes, bytes.data(), sizeof headerBytes);
    bytes.remove_prefix(sizeof headerBytes);
    if (headerBytes > std::min<std::uint64_t>(bytes.size(), longestHeader))
        throw InputError("the file is cut off inside its header, or that is longer than 32 MiB");

    Safetensors file;
    NamedTensors& tensors = file.tensors;
    std::size_t totalBytes = 0;
    try {
        const auto header = nlohmann::json::parse(bytes.substr(0, headerBytes));
        if (const auto metadata = header.find("__metadata__");
            metadata != header.end() && !metadata->is_null())
            metadata->get_to(file.metadata);
        for (const auto& item : header.items()) {
            if (item.key() == "__metadata__")
                continue;
            const ElementType* const type = elementTypeNamed(item.value().at("dtype").get<std::string>());
            if (!type || !type->toFloat)
                continue;
            tensors[item.key()] = readTensor(item.key(), item.value(), *type, bytes.substr(headerBytes));
            totalBytes += tensors[item.key()].values.size() * type->bytes;
            if (totalBytes > bytes.size())
                throw InputError("its tensors overlap");
        }
    } catch (const nlohmann::json::exception& error) {
        throw InputError(concat("its header is damaged: ", error.what()));
    }
    return file;
}

std::string encodeSafetensors(const Safetensors& file)
{
    nlohmann::json header{{"__metadata__", file.metadata}};
    std::string data;
    for (const auto& [name, tensor] : file.tensors) {
        const std::size_t begin = data.size();
        data.append(reinterpret_cast<const char*>(tensor.values.data()),
                    tensor.values.size() * sizeof(float));
        header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
    }
    std::string text = header.dump();
    text.append(-text.size() % sizeof(std::uint64_t), ' '); // Keeps the values aligned.
    const std::uint64_t headerBytes = text.size();
    return concat(std::string_view(reinterpret_cast<const char*>(&headerBytes), sizeof headerBytes), text,
                  data);
}

} // namespace astarscope
