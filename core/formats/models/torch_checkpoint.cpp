#include "core/formats/models/torch_checkpoint.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/zip_archive.h"
#include "core/formats/models/element_types.h"
#include "core/storage/pickle.h"

#include <algorithm>
#include <set>
#include <utility>

namespace astarscope {
namespace {

using Object = Pickle::Object;
using Storages = std::map<std::string, std::string_view>;

constexpr Pickle::Rules rules{.mostObjects = 2'000'000, .mayNameClasses = true};

/// The pickled number with which the older format starts, after two bytes that name the protocol.
constexpr std::string_view olderMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

[[noreturn]] void failAsMalformed()
{
    throw InputError("a tensor in it is malformed, or larger than its storage");
}

Object itemOf(const Pickle& pickle, Object sequence, std::size_t index)
{
    const std::span<const Object> items = pickle.itemsOf(sequence);
    if (index >= items.size())
        failAsMalformed();
    return items[index];
}

/// What a reference to ("storage", type, key, device, size) stands for.
struct StorageId {
    const ElementType* type;
    std::string key;

    StorageId(const Pickle& pickle, Object reference)
        : type(elementTypeNamed(pickle.textOf(itemOf(pickle, itemOf(pickle, reference, 0), 1)))),
          key(pickle.textOf(itemOf(pickle, itemOf(pickle, reference, 0), 2)).substr(0, 100))
    {
    }
};

class TensorFinder {
public:
    /// Half precision doubles in size when it is read.
    TensorFinder(const Pickle& pickle, Storages storages, std::uint64_t mostBytes)
        : m_pickle(pickle), m_storages(std::move(storages)), m_room(2 * mostBytes)
    {
    }

    NamedTensors tensors() &&
    {
        walk(m_pickle.root(), "", 0);
        return std::move(m_tensors);
    }

private:
    Object item(Object sequence, std::size_t index) const { return itemOf(m_pickle, sequence, index); }

    std::int64_t countIn(Object object) const
    {
        const std::int64_t count = m_pickle.integerOf(object).value_or(-1);
        if (count < 0 || !std::in_range<std::int32_t>(count))
            failAsMalformed();
        return count;
    }

    std::optional<Object> argumentsIfCallOf(Object object, std::string_view name) const
    {
        const Pickle::Call* const call = m_pickle.callOf(object);
        return call && m_pickle.textOf(call->callee) == name ? std::optional(call->arguments) : std::nullopt;
    }

    std::optional<Object> attributesOf(Object object) const
    {
        const Pickle::Call* const call = m_pickle.callOf(object);
        return call ? call->attributes : std::nullopt;
    }

    void walk(Object object, const std::string& prefix, int depth)
    {
        if (constexpr int deepest = 32; depth > deepest || !m_seen.insert(object).second)
            return;
        const Pickle::Kind kind = m_pickle.kindOf(object);
        const std::span<const Object> items = m_pickle.itemsOf(object);
        for (std::size_t index = 0; kind == Pickle::Kind::Dictionary && index < items.size(); index += 2) {
            const std::string_view key = m_pickle.textOf(items[index]).substr(0, 200);
            const std::optional<std::int64_t> number = m_pickle.integerOf(items[index]);
            if (key == "_modules" || key == "_parameters" || key == "_buffers")
                walk(items[index + 1], prefix, depth + 1); // A state dict leaves these out of its names.
            else
                visit(items[index + 1], number ? concat(prefix, *number) : concat(prefix, key), depth);
        }
        for (std::size_t index = 0; kind == Pickle::Kind::Sequence && index < items.size(); ++index)
            visit(items[index], concat(prefix, index), depth);
        if (const std::optional<Object> attributes = attributesOf(object))
            walk(*attributes, prefix, depth + 1);
    }

    void visit(Object object, const std::string& name, int depth)
    {
        spend(name.size());
        const std::optional<Object> ofParameter =
            argumentsIfCallOf(object, "torch._utils._rebuild_parameter");
        const std::optional<Object> arguments = argumentsIfCallOf(
            ofParameter ? item(*ofParameter, 0) : object, "torch._utils._rebuild_tensor_v2");
        if (!arguments) {
            const bool isModule = attributesOf(object) && m_pickle.itemsOf(object).empty();
            return walk(object, name + (isModule ? '.' : '/'), depth + 1);
        }
        const StorageId id(m_pickle, item(*arguments, 0));
        if (!id.type || !id.type->toFloat)
            return;
        if (!m_storages.contains(id.key))
            throw InputError(concat("the values of ", name, " are missing"));
        m_tensors[name] = rebuild(*arguments, *id.type, m_storages.at(id.key));
    }

    /// From the arguments of _rebuild_tensor_v2: storage, offset, shape and strides.
    NamedTensor rebuild(Object arguments, const ElementType& type, std::string_view storage)
    {
        constexpr std::size_t mostDimensions = 8;
        NamedTensor tensor;
        std::uint64_t count = 1;
        for (const Object length : m_pickle.itemsOf(item(arguments, 2))) {
            count *= tensor.shape.emplace_back(countIn(length));
            if (count > m_room / sizeof(float) || tensor.shape.size() > mostDimensions)
                failAsMalformed();
        }
        spend(sizeof tensor + count * sizeof(float));
        tensor.values.reserve(count);
        std::vector<std::int64_t> strides(count > 0 ? tensor.shape.size() : 0);
        for (std::size_t axis = 0; axis < strides.size(); ++axis)
            strides[axis] = countIn(item(item(arguments, 3), axis));
        const std::uint64_t offset = countIn(item(arguments, 1));
        for (std::uint64_t index = 0; index < count; ++index) {
            std::uint64_t position = offset;
            std::uint64_t rest = index;
            for (std::size_t axis = tensor.shape.size(); axis-- > 0; rest /= tensor.shape[axis])
                position += rest % tensor.shape[axis] * strides[axis];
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

    const Pickle& m_pickle;
    Storages m_storages;
    std::uint64_t m_room;
    std::set<Object> m_seen;
    NamedTensors m_tensors;
};

NamedTensors decodeArchive(std::string_view bytes, std::uint64_t mostBytes)
{
    const auto members = unzip(bytes, mostBytes, [](const std::string&) { return true; });
    const auto index =
        std::ranges::find_if(members, [](const auto& member) { return member.first.ends_with("/data.pkl"); });
    if (index == members.end())
        throw InputError("this archive is not from torch.save: it has no data.pkl");
    const std::string folder = index->first.substr(0, index->first.rfind('.')) + '/';
    Storages storages;
    for (const auto& [name, content] : members) {
        if (name.starts_with(folder))
            storages.emplace(name.substr(folder.size()), content);
    }
    std::string_view pickled = index->second;
    return TensorFinder(Pickle(pickled, rules), std::move(storages), mostBytes).tensors();
}

/// Five pickles, of which the fourth is the content and the last lists the storages. Those follow, each after
/// its number of elements.
NamedTensors decodeOlderFormat(std::string_view bytes, std::uint64_t mostBytes)
{
    for (int skipped = 0; skipped < 3; ++skipped)
        Pickle{bytes, rules};
    const Pickle content(bytes, rules);
    std::map<std::string, const ElementType*> types;
    for (std::size_t number = 0; number < content.objectCount(); ++number) {
        const auto object = static_cast<Object>(number);
        if (content.kindOf(object) == Pickle::Kind::Reference &&
            content.textOf(itemOf(content, itemOf(content, object, 0), 0)) == "storage") {
            const StorageId id(content, object);
            types.emplace(id.key, id.type);
        }
    }
    Storages storages;
    const Pickle keys(bytes, rules);
    for (const Object listed : keys.itemsOf(keys.root())) {
        const std::string key(keys.textOf(listed));
        const ElementType* const type = types[key];
        if (!type)
            throw InputError("it holds a tensor that is not boolean, integer or float");
        std::uint64_t count = 0;
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&count), sizeof count));
        if (count > bytes.size() / type->bytes)
            throw InputError("the file is cut off inside the values of a tensor");
        storages.emplace(key, bytes.substr(0, count * type->bytes));
        bytes.remove_prefix(count * type->bytes);
    }
    return TensorFinder(content, std::move(storages), mostBytes).tensors();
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
