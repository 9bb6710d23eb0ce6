#include "core/formats/models/torch_checkpoint.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/zip_archive.h"
#include "core/formats/models/pickle.h"

#include <algorithm>
#include <cstring>

namespace astarscope {
namespace {

using Node = Pickle::Node;

[[noreturn]] void failAsMalformed()
{
    throw InputError("a tensor in it is malformed, or larger than its storage");
}

const Node& itemOf(const Node& node, std::size_t index)
{
    if (index >= node.items.size())
        failAsMalformed();
    return *node.items[index];
}

std::int64_t countIn(const Node& node)
{
    if (node.kind != Pickle::Kind::Integer || node.integer < 0)
        failAsMalformed();
    return node.integer;
}

bool isCallOf(const Node& node, std::string_view name)
{
    return node.kind == Pickle::Kind::Object && node.items.size() == 2 && node.items[0]->text == name;
}

/// From the arguments of _rebuild_tensor_v2: storage, offset, shape and strides.
NamedTensor rebuildTensor(const Node& arguments, std::string_view storage, std::uint64_t& room)
{
    constexpr std::size_t mostDimensions = 8;
    NamedTensor tensor;
    std::uint64_t count = 1;
    for (const Node* length : itemOf(arguments, 2).items) {
        count *= tensor.shape.emplace_back(countIn(*length));
        if (count > room / sizeof(float) || tensor.shape.size() > mostDimensions)
            failAsMalformed();
    }
    room -= std::min(room, count * sizeof(float));
    tensor.values.resize(count);
    for (std::uint64_t index = 0; index < count; ++index) {
        std::uint64_t position = countIn(itemOf(arguments, 1));
        std::uint64_t rest = index;
        for (std::size_t axis = tensor.shape.size(); axis-- > 0; rest /= tensor.shape[axis])
            position += rest % tensor.shape[axis] * countIn(itemOf(itemOf(arguments, 3), axis));
        if (position >= storage.size() / sizeof(float))
            failAsMalformed();
        std::memcpy(&tensor.values[index], storage.data() + position * sizeof(float), sizeof(float));
    }
    return tensor;
}

const Node& stateDictIn(const Node& root)
{
    const auto found = std::find_if(root.entries.begin(), root.entries.end(),
                                    [](const auto& entry) { return entry.first->text == "state_dict"; });
    return found == root.entries.end() ? root : *found->second;
}

} // namespace

NamedTensors decodeTorchCheckpoint(std::string_view bytes, std::uint64_t mostBytes)
{
    const auto members = unzip(bytes, mostBytes, [](const std::string&) { return true; });
    const auto index = std::find_if(members.begin(), members.end(),
                                    [](const auto& member) { return member.first.ends_with("/data.pkl"); });
    if (index == members.end())
        throw InputError("this archive is not from torch.save: it has no data.pkl");
    const std::string storages = index->first.substr(0, index->first.rfind('.')) + '/';

    const Pickle pickle(index->second);
    NamedTensors tensors;
    for (const auto& [key, value] : stateDictIn(pickle.root()).entries) {
        if (!isCallOf(*value, "torch._utils._rebuild_tensor_v2"))
            continue;
        const Node& arguments = *value->items[1];
        const Node& storageId = itemOf(itemOf(arguments, 0), 0); // ("storage", type, key, device, size)
        const std::string& type = itemOf(storageId, 1).text;
        if (type == "torch.LongStorage") // Batch norm's count of batches.
            continue;
        if (type != "torch.FloatStorage")
            throw InputError(concat(key->text, " is a ", type, "; only float32 weights are read"));
        const auto storage = members.find(storages + itemOf(storageId, 2).text);
        if (storage == members.end())
            throw InputError(concat("the values of ", key->text, " are missing"));
        tensors[key->text] = rebuildTensor(arguments, storage->second, mostBytes);
    }
    return tensors;
}

} // namespace astarscope
