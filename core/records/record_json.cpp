#include "core/records/record_json.h"

#include "core/records/record_schema.h"

namespace astarscope {
namespace {

struct FieldWriter {
    JsonObject& object;

    template <class T>
    void operator()(const std::string& key, const T& value)
    {
        if constexpr (schema::Part<T>)
            object.set(key, objectOf(value));
        else
            object.set(key, value);
    }

    template <class T>
    void operator()(const std::string& key, const T& value, schema::IfKnown)
    {
        (*this)(key, value);
    }

    template <class T>
    void operator()(const std::string& key, const T& value, schema::Omissible)
    {
        if (value != T{})
            (*this)(key, value);
    }

    void operator()(const std::string& key, const std::vector<float>& costs, schema::UnlessSameAs other)
    {
        if (!costs.empty())
            costs == other.cost ? object.set(key, "cost") : object.set(key, costs);
    }

    void operator()(const std::string& key, const std::shared_ptr<const Picture>& picture)
    {
        constexpr std::string_view digits = "0123456789abcdef";
        std::string rgb;
        for (const std::uint8_t value : picture->rgb)
            rgb += {digits[value / 16], digits[value % 16]};
        JsonObject inner;
        inner.set("width", picture->size.width);
        inner.set("height", picture->size.height);
        inner.set("rgb", rgb);
        object.set(key, std::move(inner));
    }

    template <class T>
    void operator()(const std::string& key, const std::optional<T>& value)
    {
        (*this)(key, *value);
    }
    void operator()(const std::string& key, const Point& point)
    {
        object.set(key, std::array{point.x, point.y});
    }

    void operator()(const std::string& key, const OwnerBytes& bytes)
    {
        JsonObject owners;
        for (const Owner owner : OomReport{.byOwner = bytes}.topOwners())
            owners.set(std::string(nameOf(owner)), bytes[owner]);
        object.set(key, std::move(owners));
    }

    void operator()(const std::string& key, const std::map<std::string, std::string>& texts)
    {
        JsonObject inner;
        for (const auto& [name, text] : texts)
            inner.set(name, text);
        object.set(key, std::move(inner));
    }

    void operator()(const std::string& key, const OccupancyMap& map)
    {
        std::vector<std::int32_t> runs; // Pairs of a kind of cell and a count.
        for (const Cell cell : map.cells) {
            if (runs.empty() || runs[runs.size() - 2] != static_cast<std::int32_t>(cell))
                runs.insert(runs.end(), {static_cast<std::int32_t>(cell), 0});
            ++runs.back();
        }
        JsonObject grid;
        grid.set("width", map.size.width);
        grid.set("height", map.size.height);
        grid.set("runs", runs);
        object.set(key, std::move(grid));
    }

    void operator()(const std::string& key, const std::shared_ptr<const Profile>& profile)
    {
        object.set(key, objectOf(*profile));
    }

    template <schema::Part Part>
    void operator()(const std::string& key, const std::vector<Part>& parts)
    {
        std::vector<JsonObject> objects;
        objects.reserve(parts.size());
        for (const Part& part : parts)
            objects.push_back(objectOf(part));
        object.set(key, std::move(objects));
    }

    template <class Part>
    static JsonObject objectOf(const Part& part)
    {
        JsonObject inner;
        FieldWriter writer{inner};
        schema::fields(part, writer);
        return inner;
    }
};

} // namespace

JsonObject toJson(const Record& record)
{
    JsonObject object;
    object.set("type", schema::typeNames.at(record.index()));
    if (std::holds_alternative<RunStart>(record)) {
        object.set("format", schema::formatName);
        object.set("version", schema::formatVersion);
    }
    FieldWriter writer{object};
    std::visit([&](const auto& alternative) { schema::fields(alternative, writer); }, record);
    return object;
}

} // namespace astarscope
