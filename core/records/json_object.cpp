#include "core/records/json_object.h"

#include <nlohmann/json.hpp>

#include <cfloat>
#include <charconv>

namespace astarscope {

using Json = nlohmann::ordered_json;

struct JsonObject::Value {
    Json json = Json::object();

    std::string dump(int indent) const
    {
        return json.dump(indent, ' ', false, Json::error_handler_t::replace);
    }
};

JsonObject::JsonObject() : m_value(std::make_unique<Value>()) {}
JsonObject::JsonObject(JsonObject&&) noexcept = default;
JsonObject& JsonObject::operator=(JsonObject&&) noexcept = default;
JsonObject::~JsonObject() = default;

void JsonObject::set(const std::string& key, std::nullptr_t)
{
    m_value->json[key] = nullptr;
}

void JsonObject::set(const std::string& key, std::string_view value)
{
    m_value->json[key] = value;
}

void JsonObject::set(const std::string& key, double value)
{
    m_value->json[key] = value;
}

void JsonObject::set(const std::string& key, std::span<const std::int32_t> values)
{
    m_value->json[key] = values;
}

void JsonObject::set(const std::string& key, std::span<const std::int64_t> values)
{
    m_value->json[key] = values;
}

void JsonObject::set(const std::string& key, std::span<const std::uint8_t> values)
{
    m_value->json[key] = values;
}

void JsonObject::set(const std::string& key, std::span<const double> values)
{
    m_value->json[key] = values;
}

void JsonObject::set(const std::string& key, std::span<const std::string> values)
{
    m_value->json[key] = values;
}

void JsonObject::set(const std::string& key, std::span<const float> values)
{
    // As a double, 0.1F would be written with seventeen digits. Its own shortest form reads back the same.
    Json::array_t numbers;
    numbers.reserve(values.size());
    for (const float value : values) {
        std::array<char, 24> digits{};
        double shortest = 0;
        std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr, shortest);
        const bool isSafe = static_cast<float>(shortest) == value && std::abs(shortest) <= FLT_MAX;
        numbers.emplace_back(value == 0 ? Json(0) : Json(isSafe ? shortest : value));
    }
    m_value->json[key] = std::move(numbers);
}

void JsonObject::set(const std::string& key, JsonObject value)
{
    m_value->json[key] = std::move(value.m_value->json);
}

void JsonObject::set(const std::string& key, std::vector<JsonObject> values)
{
    Json& array = m_value->json[key] = Json::array();
    for (JsonObject& value : values)
        array.push_back(std::move(value.m_value->json));
}

void JsonObject::setBoolean(const std::string& key, bool value)
{
    m_value->json[key] = value;
}

void JsonObject::setInteger(const std::string& key, std::int64_t value)
{
    m_value->json[key] = value;
}

std::string JsonObject::oneLine() const
{
    return m_value->dump(-1);
}

std::string JsonObject::indented() const
{
    return m_value->dump(2);
}

} // namespace astarscope
