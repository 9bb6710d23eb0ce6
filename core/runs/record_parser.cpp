#include "core/runs/record_parser.h"

#include "core/base/text.h"
#include "core/runs/record_schema.h"
#include "core/settings/setting.h"

#include <simdjson.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <utility>

namespace astarscope {
namespace {

namespace dom = simdjson::dom;

static_assert(RecordParser::padding >= simdjson::SIMDJSON_PADDING);

/// Each read() says whether the element was of the right kind.
class FieldReader {
public:
    explicit FieldReader(dom::object object) : m_object(object), m_next(object.begin()) {}

    template <class T>
    void operator()(std::string_view key, T& value)
    {
        const std::optional<dom::element> element = find(key);
        if (!element)
            throw InputError(concat("\"", key, "\" is missing"));
        readOrThrow(key, *element, value);
    }

    template <class T>
    void operator()(std::string_view key, T& value, schema::IfKnown)
    {
        if (const std::optional<dom::element> element = find(key); element && !element->is_null())
            readOrThrow(key, *element, value);
    }

    void operator()(std::string_view key, std::vector<float>& costs, schema::UnlessSameAs other)
    {
        const std::optional<dom::element> element = find(key);
        if (std::string word; element && read(*element, word) && word == "cost")
            costs = other.cost;
        else
            (*this)(key, costs, schema::IfKnown{});
    }

private:
    std::optional<dom::element> find(std::string_view key)
    {
        // Keys come in the order in which they are asked for, unless another program wrote the file.
        if (m_next != m_object.end() && m_next.key_equals(key))
            return (*m_next++).value;
        dom::element element;
        return m_object.at_key(key).get(element) == simdjson::SUCCESS ? std::optional(element) : std::nullopt;
    }

    template <class T>
    static void readOrThrow(std::string_view key, dom::element element, T& value)
    {
        if (!read(element, value))
            throw InputError(concat("\"", key, "\" cannot be ", simdjson::minify(element).substr(0, 40)));
    }

    template <std::integral Integer>
    static bool read(dom::element element, Integer& value)
    {
        std::int64_t wide = 0;
        const bool isRead = element.get(wide) == simdjson::SUCCESS && std::in_range<Integer>(wide);
        value = static_cast<Integer>(wide);
        return isRead;
    }

    template <class Enum>
    requires std::is_enum_v<Enum>
    static bool read(dom::element element, Enum& value)
    {
        std::string_view name;
        const auto named = element.get(name) == simdjson::SUCCESS ? enumNamed<Enum>(name) : std::nullopt;
        value = named.value_or(Enum{});
        return named.has_value();
    }

    template <class T>
    static bool read(dom::element element, std::vector<T>& values)
    {
        dom::array array;
        if (element.get(array) != simdjson::SUCCESS)
            return false;
        for (const dom::element item : array) {
            if (!read(item, values.emplace_back()))
                return false;
        }
        return true;
    }

    template <class T>
    static bool read(dom::element element, std::optional<T>& value)
    {
        return read(element, value.emplace());
    }
    static bool read(dom::element element, bool& value) { return element.get(value) == simdjson::SUCCESS; }
    static bool read(dom::element element, double& value) { return element.get(value) == simdjson::SUCCESS; }

    static bool read(dom::element element, float& value)
    {
        double wide = 0;
        if (!read(element, wide) || std::abs(wide) > FLT_MAX)
            return false;
        value = static_cast<float>(wide);
        return true;
    }

    static bool read(dom::element element, std::string& value)
    {
        std::string_view text;
        const bool isRead = element.get(text) == simdjson::SUCCESS;
        value = text;
        return isRead;
    }

    static bool read(dom::element element, Point& point)
    {
        std::vector<std::int32_t> pair;
        if (!read(element, pair) || pair.size() != 2)
            return false;
        point = {pair[0], pair[1]};
        return true;
    }

    static bool read(dom::element element, OwnerBytes& bytes)
    {
        dom::object object;
        if (element.get(object) != simdjson::SUCCESS)
            return false;
        FieldReader field(object);
        for (const Owner owner : enumValues<Owner>())
            field(nameOf(owner), bytes[owner], schema::Omissible{});
        return true;
    }

    static bool read(dom::element element, SettingValues& values)
    {
        dom::object object;
        return element.get(object) == simdjson::SUCCESS &&
               std::all_of(object.begin(), object.end(), [&](dom::key_value_pair item) {
                   return read(item.value, values[std::string(item.key)]);
               });
    }

    static bool read(dom::element element, OccupancyMap& map)
    {
        dom::object object;
        if (element.get(object) != simdjson::SUCCESS)
            return false;
        FieldReader field(object);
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

    template <class Part>
    requires std::same_as<Part, SourceLine> || std::same_as<Part, LineMemory> || std::same_as<Part, Profile>
    static bool read(dom::element element, Part& part)
    {
        dom::object object;
        if (element.get(object) != simdjson::SUCCESS)
            return false;
        FieldReader field(object);
        schema::fields(part, field);
        return true;
    }

    static bool read(dom::element element, std::shared_ptr<const Profile>& shared)
    {
        Profile profile;
        if (!read(element, profile))
            return false;
        profile.check();
        shared = std::make_shared<const Profile>(std::move(profile));
        return true;
    }

    static bool read(dom::element element, std::shared_ptr<const Picture>& shared)
    {
        dom::object object;
        if (element.get(object) != simdjson::SUCCESS)
            return false;
        FieldReader field(object);
        Picture picture;
        std::string rgb;
        field("width", picture.size.width);
        field("height", picture.size.height);
        field("rgb", rgb);
        if (rgb.size() != std::size_t{2} * Picture::channels *
                              checkedGridSize(picture.size.width, picture.size.height).cells())
            return false;
        for (const char* digits = rgb.data(); digits != rgb.data() + rgb.size(); digits += 2) {
            if (std::from_chars(digits, digits + 2, picture.rgb.emplace_back(), 16).ptr != digits + 2)
                return false;
        }
        shared = std::make_shared<const Picture>(std::move(picture));
        return true;
    }

    dom::object m_object;
    dom::object::iterator m_next;
};

void checkFormat(FieldReader& field)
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
std::optional<Record> readRecord(std::string_view type, FieldReader& field)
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

struct RecordParser::State {
    dom::parser parser;

    simdjson::error_code parse(std::string_view line, dom::object& object)
    {
        constexpr bool copyForPadding = false;
        return parser.parse(line.data(), line.size(), copyForPadding).get(object);
    }
};

RecordParser::RecordParser() : m_state(std::make_unique<State>()) {}
RecordParser::~RecordParser() = default;

bool RecordParser::isJson(std::string_view line)
{
    dom::object object;
    return m_state->parse(line, object) == simdjson::SUCCESS;
}

std::optional<Record> RecordParser::parse(std::string_view line)
{
    dom::object object;
    if (m_state->parse(line, object) != simdjson::SUCCESS)
        throw InputError("this is not a JSON object");
    FieldReader field(object);
    std::string type;
    field("type", type);
    return readRecord(type, field);
}

} // namespace astarscope
