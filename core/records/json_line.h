#pragma once

#include <nlohmann/json.hpp>

#include <string_view>

namespace astarscope {

/// The members of a JSON object on one line. They go into a list, since a tree for each of a run file's
/// million lines would take twice as long to build.
class JsonLine final : private nlohmann::json::json_sax_t {
public:
    using Json = nlohmann::json;
    using Member = std::pair<std::string, Json>;

    /// Stops early at a member for which `isLast` holds. A damaged line gives the members before the damage.
    explicit JsonLine(std::string_view line, bool (*isLast)(const Member&) = nullptr);

    bool isWhole() const { return m_isWhole; }
    const Json* find(std::string_view key) const; ///< Null if there is none.

private:
    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override;
    bool start_array(std::size_t /*size*/) override { return m_hasBegun && open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool key(string_t& name) override;
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const Json::exception& /*why*/) override
    {
        return false;
    }

    bool add(Json value);
    bool open(Json container);
    bool close();
    Json& nextValue();

    bool (*m_isLast)(const Member&);
    std::vector<Member> m_members;
    std::vector<Json*> m_open; ///< The arrays and objects that are being filled, innermost last.
    Json* m_named = nullptr;   ///< The value of the latest key.
    bool m_hasBegun = false;
    bool m_isWhole = false;
};

} // namespace astarscope
