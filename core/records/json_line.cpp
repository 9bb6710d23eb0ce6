#include "core/records/json_line.h"

#include <algorithm>
#include <utility>

namespace astarscope {

JsonLine::JsonLine(std::string_view line, bool (*isLast)(const Member&)) : m_isLast(isLast)
{
    constexpr std::size_t usualMembers = 16;
    m_members.reserve(usualMembers);
    m_isWhole = Json::sax_parse(line, static_cast<Json::json_sax_t*>(this));
}

const JsonLine::Json* JsonLine::find(std::string_view key) const
{
    const auto found = std::find_if(m_members.begin(), m_members.end(),
                                    [&](const Member& member) { return member.first == key; });
    return found == m_members.end() ? nullptr : &found->second;
}

bool JsonLine::start_object(std::size_t /*size*/)
{
    return !std::exchange(m_hasBegun, true) || open(Json::object());
}

bool JsonLine::key(string_t& name)
{
    m_named = m_open.empty() ? &m_members.emplace_back(name, nullptr).second : &(*m_open.back())[name];
    return true;
}

bool JsonLine::add(Json value)
{
    if (!m_hasBegun)
        return false;
    nextValue() = std::move(value);
    return m_isLast == nullptr || !m_open.empty() || !m_isLast(m_members.back());
}

bool JsonLine::open(Json container)
{
    constexpr std::size_t deepest = 100; // Printing a value in a message recurses.
    m_open.push_back(&(nextValue() = std::move(container)));
    return m_open.size() <= deepest;
}

bool JsonLine::close()
{
    if (!m_open.empty())
        m_open.pop_back();
    return true;
}

JsonLine::Json& JsonLine::nextValue()
{
    return !m_open.empty() && m_open.back()->is_array() ? m_open.back()->emplace_back() : *m_named;
}

} // namespace astarscope
