#pragma once

#include "core/base/enum_names.h"
#include "core/base/text.h"
#include "core/settings/setting.h"

#include <algorithm>
#include <functional>

namespace astarscope {

/// The settings of a struct, each tied to its member.
template <class Owner>
class SettingTable {
public:
    const std::vector<Setting>& settings() const { return m_settings; }

    /// All but the optional ones that are unset.
    SettingValues valuesOf(const Owner& owner) const
    {
        SettingValues values;
        for (std::size_t row = 0; row < m_settings.size(); ++row) {
            if (std::string value = m_members[row].get(owner); !value.empty())
                values[m_settings[row].key] = std::move(value);
        }
        return values;
    }

    /// `owner` with those of the values that belong to this table. Throws InputError for a bad one.
    Owner with(const SettingValues& values, Owner owner = {}) const
    {
        for (std::size_t row = 0; row < m_settings.size(); ++row) {
            if (const auto found = values.find(m_settings[row].key); found != values.end()) {
                m_settings[row].check(found->second);
                m_members[row].set(owner, found->second);
            }
        }
        return owner;
    }

    void check(const Owner& owner) const { with(valuesOf(owner)); }

    template <class Value>
    void add(Setting setting, Value Owner::*member)
    {
        describeKind(setting, Value{});
        const std::vector<std::string>& names = setting.choices;
        m_members.push_back(
            {[=](const Owner& owner) { return encode(owner.*member, names); },
             [=](Owner& owner, const std::string& text) { decode(text, names, owner.*member); }});
        setting.usual = setting.automatic.empty() ? m_members.back().get({}) : "";
        m_settings.push_back(std::move(setting));
    }

    /// Takes over the table of a member. `automatic` has the defaults that differ here, in words.
    template <class Inner>
    void addAll(const SettingTable<Inner>& table, Inner Owner::*member, const SettingValues& automatic)
    {
        for (const auto& inner : table.m_members) {
            m_members.push_back(
                {[=](const Owner& owner) { return inner.get(owner.*member); },
                 [=](Owner& owner, const std::string& text) { inner.set(owner.*member, text); }});
        }
        for (Setting setting : table.m_settings) {
            if (automatic.contains(setting.key)) {
                setting.automatic = automatic.at(setting.key);
                setting.usual.clear();
            }
            m_settings.push_back(std::move(setting));
        }
    }

private:
    template <class>
    friend class SettingTable;

    struct Member {
        std::function<std::string(const Owner&)> get;
        std::function<void(Owner&, const std::string&)> set;
    };

    template <class Value>
    static constexpr bool isOptional = requires(Value value)
    {
        value.has_value();
    };
    template <class Value>
    static constexpr bool isNamed = std::is_enum_v<Value> || std::is_same_v<Value, bool>;

    template <class Value>
    static void describeKind(Setting& setting, const Value& value)
    {
        if constexpr (isOptional<Value>) {
            describeKind(setting, typename Value::value_type{});
        } else if constexpr (std::is_enum_v<Value>) {
            const auto names = enumNames(value);
            setting.choices.assign(names.begin(), names.end());
        } else if constexpr (std::is_same_v<Value, GridSize>) {
            setting.kind = SettingKind::Size;
        } else if constexpr (std::is_arithmetic_v<Value>) {
            setting.kind = std::is_integral_v<Value> ? SettingKind::Whole : SettingKind::Real;
        }
        if constexpr (isNamed<Value>) {
            setting.kind = setting.choices.empty() ? SettingKind::Switch : SettingKind::Choice;
            if (setting.choices.empty())
                setting.choices = {"false", "true"};
        }
    }

    template <class Value>
    static std::string encode(const Value& value, const std::vector<std::string>& names)
    {
        if constexpr (isOptional<Value>)
            return value ? encode(*value, names) : "";
        else if constexpr (isNamed<Value>)
            return names.at(static_cast<std::size_t>(value));
        else if constexpr (std::is_floating_point_v<Value>)
            return exactText(value);
        else
            return concat(value);
    }

    template <class Value>
    static void decode(const std::string& text, const std::vector<std::string>& names, Value& value)
    {
        if constexpr (isOptional<Value>)
            decode(text, names, value.emplace());
        else if constexpr (isNamed<Value>)
            value = static_cast<Value>(std::find(names.begin(), names.end(), text) - names.begin());
        else if constexpr (std::is_same_v<Value, GridSize>)
            value = parseGridSize(text);
        else if constexpr (std::is_integral_v<Value>)
            value = static_cast<Value>(*parseInteger(text));
        else if constexpr (std::is_floating_point_v<Value>)
            value = *parseNumber(text);
        else
            value = text;
    }

    std::vector<Setting> m_settings;
    std::vector<Member> m_members;
};

} // namespace astarscope
