#include "core/records/record_parser.h"

#include "core/base/text.h"
#include "core/records/json_line.h"
#include "core/records/record_schema.h"
#include "core/settings/setting.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace astarscope {
namespace {

using Json = nlohmann::json;

// Each read() says whether the value was of the right kind.

bool read(const Json& json, std::shared_ptr<const Profile>& shared);
bool read(const Json& json, std::shared_ptr<const Picture>& shared);
bool read(const Json& json, OccupancyMap& map);
bool read(const Json& json, OwnerBytes& bytes);
bool read(const Json& json, SettingValues& values);
bool read(const Json& json, Point& point);

template <class Exact>
requires std::same_as<Exact, bool> || std::same_as<Exact, std::string>
bool read(const Json& json, Exact& value)
{
    const Exact* const exact = json.get_ptr<const Exact*>();
    if (exact)
        value = *exact;
    return exact != nullptr;
}

template <class Integer>
requires std::integral<Integer> &&(!std::same_as<Integer, bool>)bool read(const Json& json, Integer& value)
{
    if (!json.is_number_integer())
        return false;
    value = json.get<Integer>();
    return json.is_number_unsigned() ? std::in_range<Integer>(json.get<std::uint64_t>())
                                     : std::in_range<Integer>(json.get<std::int64_t>());
}

template <std::floating_point Real>
bool read(const Json& json, Real& value)
{
    if (!json.is_number() || std::abs(json.get<double>()) > std::numeric_limits<Real>::max())
        return false;
    value = json.get<Real>();
    return true;
}

template <class Enum>
requires std::is_enum_v<Enum>
bool read(const Json& json, Enum& value)
{
    const auto named = json.is_string() ? enumNamed<Enum>(json.get_ref<const std::string&>()) : std::nullopt;
    value = named.value_or(Enum{});
    return named.has_value();
}

template <schema::Part Part>
bool read(const Json& json, Part& part);

template <class T>
bool read(const Json& json, std::vector<T>& values)
{
    return json.is_array() && std::all_of(json.begin(), json.end(), [&](const Json& item) {
               return read(item, values.emplace_back());
           });
}

template <class T>
bool read(const Json& json, std::optional<T>& value)
{
    return read(json, value.emplace());
}

const Json* memberOf(const JsonLine& line, std::string_view key)
{
    return line.find(key);
}

const Json* memberOf(const Json& object, std::string_view key)
{
    const auto found = object.find(key);
    return found == object.end() ? nullptr : &*found;
}

template <class Object>
class FieldReader {
public:
    explicit FieldReader(const Object& object) : m_object(object) {}

    template <class T>
    void operator()(std::string_view key, T& value)
    {
        const Json* const json = memberOf(m_object, key);
        if (!json)
            throw InputError(concat("\"", key, "\" is missing"));
        if (!read(*json, value))
            throw InputError(concat("\"", key, "\" cannot be ", json->dump().substr(0, 40)));
    }

    template <class T>
    void operator()(std::string_view key, T& value, schema::IfKnown)
    {
        if (const Json* const json = memberOf(m_object, key); json && !json->is_null())
            (*this)(key, value);
    }

    void operator()(std::string_view key, std::vector<float>& costs, schema::UnlessSameAs other)
    {
        if (const Json* const json = memberOf(m_object, key); json && *json == "cost")
            costs = other.cost;
        else
            (*this)(key, costs, schema::IfKnown{});
    }

private:
    const Object& m_object;
};

template <schema::Part Part>
bool read(const Json& json, Part& part)
{
    FieldReader field(json);
    if (json.is_object())
        schema::fields(part, field);
    return json.is_object();
}

bool read(const Json& json, Point& point)
{
    return json.is_array() && json.size() == 2 && read(json[0], point.x) && read(json[1], point.y);
}

bool read(const Json& json, OwnerBytes& bytes)
{
    FieldReader field(json);
    for (const Owner owner : enumValues<Owner>())
        field(nameOf(owner), bytes[owner], schema::Omissible{});
    return json.is_object();
}

bool read(const Json& json, SettingValues& values)
{
    if (!json.is_object())
        return false;
    for (const auto& [name, value] : json.items()) {
        if (!read(value, values[name]))
            return false;
    }
    return true;
}

bool read(const Json& json, OccupancyMap& map)
{
    if (!json.is_object())
        return false;
    FieldReader field(json);
    GridSize size;
    std::vector<std::int32_t> runs;
    field("width", size.width);
    field("height", size.height);
    field("runs", runs);

    map.size = checkedGridSize(size.width, size.height);
    for (std::size_t i = 0; i + 1 < runs.size(); i += 2) {
        if (runs[i] < 0 || std::cmp_greater_equal(runs[i], enumCount<Cell>) || runs[i + 1] < 0 ||
            std::cmp_greater(map.cells.size() + runs[i + 1], size.cells()))
            return false;
        map.cells.insert(map.cells.end(), runs[i + 1], static_cast<Cell>(runs[i]));
    }
    return std::cmp_equal(map.cells.size(), size.cells());
}

bool read(const Json& json, std::shared_ptr<const Profile>& shared)
{
    Profile profile;
    if (!read(json, profile))
        return false;
    profile.check();
    shared = std::make_shared<const Profile>(std::move(profile));
    return true;
}

bool read(const Json& json, std::shared_ptr<const Picture>& shared)
{
    if (!json.is_object())
        return false;
    FieldReader field(json);
    Picture picture;
    std::string rgb;
    field("width", picture.size.width);
    field("height", picture.size.height);
    field("rgb", rgb);
    if (rgb.size() !=
        std::size_t{2} * Picture::channels * checkedGridSize(picture.size.width, picture.size.height).cells())
        return false;
    for (const char* digits = rgb.data(); digits != rgb.data() + rgb.size(); digits += 2) {
        if (std::from_chars(digits, digits + 2, picture.rgb.emplace_back(), 16).ptr != digits + 2)
            return false;
    }
    shared = std::make_shared<const Picture>(std::move(picture));
    return true;
}

void checkFormat(FieldReader<JsonLine>& field)
{
    std::string format;
    int version = 0;
    field("format", format);
    if (format != schema::formatName)
        throw InputError(concat("the format is \"", format, "\", not \"", schema::formatName, "\""));
    field("version", version);
    if (version > schema::formatVersion) {
        throw InputError(concat("this is ", format, " version ", version,
                                ", from a newer AstarScope; this one reads up to version ",
                                schema::formatVersion));
    }
    if (version < 1)
        throw InputError(concat("there is no ", format, " version ", version));
}

template <std::size_t Index = 0>
std::optional<Record> readRecord(std::string_view type, FieldReader<JsonLine>& field)
{
    if constexpr (Index == std::variant_size_v<Record>) {
        return std::nullopt;
    } else {
        if (type != schema::typeNames[Index])
            return readRecord<Index + 1>(type, field);
        std::variant_alternative_t<Index, Record> record;
        if constexpr (std::is_same_v<decltype(record), RunStart>)
            checkFormat(field);
        schema::fields(record, field);
        if constexpr (std::is_same_v<decltype(record), SearchStart>)
            record.options.saveForBackward = record.loss != Loss::None;
        if constexpr (std::is_same_v<decltype(record), TrainingStart>) {
            if (record.settings.empty() && record.recipe.starts_with("--"))
                record.settings = valuesInFlags(
                    concat(record.recipe, " --engine ", nameOf(record.engine), " --epochs ", record.epochs));
        }
        return record;
    }
}

} // namespace

std::optional<Record> parseRecord(std::string_view line)
{
    const JsonLine object(line);
    if (!object.isWhole())
        throw InputError("this is not a JSON object");
    FieldReader field(object);
    std::string type;
    field("type", type);
    return readRecord(type, field);
}

bool isJsonObject(std::string_view line)
{
    return JsonLine(line).isWhole();
}

} // namespace astarscope
