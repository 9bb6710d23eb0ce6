#include "core/formats/models/torch_checkpoint.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/zip_archive.h"
#include "core/formats/models/element_types.h"
#include "core/formats/models/pickle.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace astarscope {
namespace {

using Node = Pickle::Node;
using Storages = std::map<std::string, std::string_view>;

/// The pickled number with which the older format starts, after two bytes that name the protocol.
constexpr std::string_view olderMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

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

/// What a reference to ("storage", type, key, device, size) stands for.
struct StorageId {
    const ElementType* type;
    std::string key;

    explicit StorageId(const Node& reference)
        : type(elementTypeNamed(itemOf(itemOf(reference, 0), 1).text)),
          key(itemOf(itemOf(reference, 0), 2).text.substr(0, 100))
    {
    }
};

class TensorFinder {
public:
    /// Half precision doubles in size when it is read.
    TensorFinder(Storages storages, std::uint64_t mostBytes)
        : m_storages(std::move(storages)), m_room(2 * mostBytes)
    {
    }

    NamedTensors tensorsIn(const Node& root) &&
    {
        walk(root, "", 0);
        return std::move(m_tensors);
    }

private:
    void walk(const Node& node, const std::string& prefix, int depth)
    {
        if (constexpr int deepest = 32; depth > deepest || !m_seen.insert(&node).second)
            return;
        for (const auto& [key, value] : node.entries) {
            if (key->text == "_modules" || key->text == "_parameters" || key->text == "_buffers")
                walk(*value, prefix, depth + 1); // A module's state dict leaves these out of its names.
            else
                visit(*value,
                      prefix + (key->kind == Pickle::Kind::Integer ? toText(key->integer)
                                                                   : key->text.substr(0, 200)),
                      depth);
        }
        for (std::size_t index = 0; node.kind == Pickle::Kind::Sequence && index < node.items.size(); ++index)
            visit(*node.items[index], concat(prefix, index), depth);
        if (node.attributes)
            walk(*node.attributes, prefix, depth + 1);
    }

    void visit(const Node& node, const std::string& name, int depth)
    {
        spend(name.size());
        const Node& value =
            isCallOf(node, "torch._utils._rebuild_parameter") ? itemOf(*node.items[1], 0) : node;
        if (!isCallOf(value, "torch._utils._rebuild_tensor_v2"))
            return walk(node, name + (node.attributes && node.entries.empty() ? '.' : '/'), depth + 1);
        const Node& arguments = *value.items[1];
        const StorageId id(itemOf(arguments, 0));
        if (!id.type || !id.type->toFloat)
            return;
        if (!m_storages.contains(id.key))
            throw InputError(concat("the values of ", name, " are missing"));
        m_tensors[name] = rebuild(arguments, *id.type, m_storages.at(id.key));
    }

    /// From the arguments of _rebuild_tensor_v2: storage, offset, shape and strides.
    NamedTensor rebuild(const Node& arguments, const ElementType& type, std::string_view storage)
    {
        constexpr std::size_t mostDimensions = 8;
        NamedTensor tensor;
        std::uint64_t count = 1;
        for (const Node* length : itemOf(arguments, 2).items) {
            count *= tensor.shape.emplace_back(countIn(*length));
            if (count > m_room / sizeof(float) || tensor.shape.size() > mostDimensions)
                failAsMalformed();
        }
        spend(sizeof tensor + count * sizeof(float));
        tensor.values.reserve(count);
        for (std::uint64_t index = 0; index < count; ++index) {
            std::uint64_t position = countIn(itemOf(arguments, 1));
            std::uint64_t rest = index;
            for (std::size_t axis = tensor.shape.size(); axis-- > 0; rest /= tensor.shape[axis])
                position += rest % tensor.shape[axis] * countIn(itemOf(itemOf(arguments, 3), axis));
            if (position >= storage.size() / type.bytes)
                failAsMalformed();
            tensor.values.push_back(type.at(storage, position));
        }
        return tensor;
    }

    /// A pickle can name one tensor any number of times.
    void spend(std::uint64_t bytes)
    {
        if (bytes > m_room)
            throw InputError("its tensors come to far more than the file itself");
        m_room -= bytes;
    }

    Storages m_storages;
    std::uint64_t m_room;
    std::set<const Node*> m_seen;
    NamedTensors m_tensors;
};

NamedTensors decodeArchive(std::string_view bytes, std::uint64_t mostBytes)
{
    const auto members = unzip(bytes, mostBytes, [](const std::string&) { return true; });
    const auto index = std::find_if(members.begin(), members.end(),
                                    [](const auto& member) { return member.first.ends_with("/data.pkl"); });
    if (index == members.end())
        throw InputError("this archive is not from torch.save: it has no data.pkl");
    const std::string folder = index->first.substr(0, index->first.rfind('.')) + '/';
    Storages storages;
    for (const auto& [name, content] : members) {
        if (name.starts_with(folder))
            storages.emplace(name.substr(folder.size()), content);
    }
    std::string_view pickled = index->second;
    return TensorFinder(std::move(storages), mostBytes).tensorsIn(Pickle(pickled).root());
}

/// Five pickles, of which the fourth is the content and the last lists the storages. Those follow, each after
/// its number of elements.
NamedTensors decodeOlderFormat(std::string_view bytes, std::uint64_t mostBytes)
{
    for (int skipped = 0; skipped < 3; ++skipped)
        Pickle{bytes};
    const Pickle content(bytes);
    std::map<std::string, const ElementType*> types;
    for (const Node& node : content.nodes()) {
        if (node.kind == Pickle::Kind::Reference && itemOf(itemOf(node, 0), 0).text == "storage") {
            const StorageId id(node);
            types.emplace(id.key, id.type);
        }
    }
    Storages storages;
    const Pickle keys(bytes);
    for (const Node* key : keys.root().items) {
        const ElementType* const type = types[key->text];
        if (!type)
            throw InputError("it holds a tensor that is not boolean, integer or float");
        std::uint64_t count = 0;
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&count), sizeof count));
        if (count > bytes.size() / type->bytes)
            throw InputError("the file is cut off inside the values of a tensor");
        storages.emplace(key->text, bytes.substr(0, count * type->bytes));
        bytes.remove_prefix(count * type->bytes);
    }
    return TensorFinder(std::move(storages), mostBytes).tensorsIn(content.root());
}

} // namespace

bool isTorchCheckpoint(std::string_view bytes)
{
    return isZip(bytes) ||
           (bytes.starts_with('\x80') && bytes.substr(0, 32).find(olderMagic) != std::string_view::npos);
}

NamedTensors decodeTorchCheckpoint(std::string_view bytes, std::uint64_t mostBytes)
{
    return isZip(bytes) ? decodeArchive(bytes, mostBytes) : decodeOlderFormat(bytes, mostBytes);
}

} // namespace astarscope
