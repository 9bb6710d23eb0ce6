#pragma once

#include "core/base/enum_names.h"

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace astarscope {

/// A JSON object to write, with its keys in the order given. It keeps the JSON library's heavy header out
/// of the files that use it. Bytes that are not UTF-8 are written as U+FFFD.
class JsonObject {
public:
    JsonObject();
    JsonObject(JsonObject&&) noexcept;
    JsonObject& operator=(JsonObject&&) noexcept;
    ~JsonObject();

    void set(const std::string& key, std::nullptr_t);
    void set(const std::string& key, std::string_view value);
    void set(const std::string& key, double value);
    void set(const std::string& key, std::span<const std::int32_t> values);
    void set(const std::string& key, std::span<const std::int64_t> values);
    void set(const std::string& key, std::span<const std::uint8_t> values);
    void set(const std::string& key, std::span<const float> values);
    void set(const std::string& key, std::span<const double> values);
    void set(const std::string& key, std::span<const std::string> values);
    void set(const std::string& key, JsonObject value);
    void set(const std::string& key, std::vector<JsonObject> values);

    template <std::integral Integer>
    void set(const std::string& key, Integer value)
    {
        if constexpr (std::same_as<Integer, bool>)
            setBoolean(key, value);
        else
            setInteger(key, static_cast<std::int64_t>(value));
    }

    template <class Enum>
    requires std::is_enum_v<Enum>
    void set(const std::string& key, Enum value) { set(key, nameOf(value)); }

    std::string oneLine() const;
    std::string indented() const;

private:
    void setBoolean(const std::string& key, bool value);
    void setInteger(const std::string& key, std::int64_t value);

    struct Value;
    std::unique_ptr<Value> m_value;
};

} // namespace astarscope
