#include "core/profiler/sources/snapshot/pickled_record.h"

#include "core/base/errors.h"
#include "core/base/text.h"

namespace astarscope {

PickledRecord::PickledRecord(const Pickle& pickle, Pickle::Object dictionary, std::string_view what)
    : m_pickle(pickle), m_items(pickle.itemsOf(dictionary)), m_what(what)
{
    constexpr std::size_t mostKeys = 100; // One dictionary can be named a million times.
    if (pickle.kindOf(dictionary) != Pickle::Kind::Dictionary || m_items.size() > 2 * mostKeys)
        throw InputError(concat(what, " must be a dictionary of at most ", mostKeys, " keys"));
}

std::optional<Pickle::Object> PickledRecord::find(std::string_view key) const
{
    for (std::size_t index = 0; index < m_items.size(); index += 2) {
        if (m_pickle.textOf(m_items[index]) == key)
            return m_items[index + 1];
    }
    return std::nullopt;
}

std::int64_t PickledRecord::number(std::string_view key, std::int64_t most) const
{
    const std::optional<Pickle::Object> value = find(key);
    const std::int64_t number = value ? m_pickle.integerOf(*value).value_or(-1) : -1;
    if (number < 0 || number > most)
        fail(key, concat("a whole number from 0 to ", groupDigits(most)));
    return number;
}

std::int64_t PickledRecord::numberOr(std::int64_t ifMissing, std::string_view key, std::int64_t most) const
{
    return find(key) ? number(key, most) : ifMissing;
}

std::string_view PickledRecord::text(std::string_view key) const
{
    constexpr std::size_t longest = 1000;
    const std::optional<Pickle::Object> value = find(key);
    if (!value || m_pickle.kindOf(*value) != Pickle::Kind::Text)
        fail(key, "a text");
    return m_pickle.textOf(*value).substr(0, longest);
}

std::span<const Pickle::Object> PickledRecord::list(std::string_view key) const
{
    const std::optional<Pickle::Object> value = find(key);
    if (value && m_pickle.kindOf(*value) != Pickle::Kind::Sequence)
        fail(key, "a list");
    return value ? m_pickle.itemsOf(*value) : std::span<const Pickle::Object>();
}

void PickledRecord::fail(std::string_view key, std::string_view expected) const
{
    throw InputError(concat(m_what, " needs \"", key, "\", as ", expected));
}

} // namespace astarscope
