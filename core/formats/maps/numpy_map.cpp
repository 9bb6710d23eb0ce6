#include "core/formats/maps/numpy_map.h"

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/formats/io/zip_archive.h"
#include "core/settings/setting.h"
#include "core/storage/input_file.h"

#include <algorithm>

namespace astarscope {
namespace {

struct Candidate {
    std::string name;
    ZipReader::Member member;
    Shape shape; ///< Empty if it is not numeric.
    bool holdsMaps = false;
};

std::string describe(const NpyHeader& header)
{
    return concat(header.typeName(), header.isBigEndian ? ", big-endian" : "",
                  header.isColumnMajor ? ", Fortran order" : "");
}

/// Such an archive follows each stack of maps with its goals, its best moves, and whatever else a split has.
bool isPlanningDataset(const std::vector<Candidate>& arrays)
{
    const auto has = [&](std::string_view name, std::size_t axes) {
        return std::ranges::any_of(
            arrays, [&](const Candidate& array) { return array.name == name && array.shape.size() == axes; });
    };
    return arrays.size() >= 9 && has("arr_0", 3) && has("arr_1", 4) && has("arr_2", 5);
}

std::vector<Candidate> surveyArrays(const ZipReader& archive)
{
    std::vector<Candidate> arrays;
    for (const ZipReader::Member& member : archive.members()) {
        if (!member.name.ends_with(".npy"))
            continue;
        Candidate& array =
            arrays.emplace_back(Candidate{member.name.substr(0, member.name.size() - 4), member});
        const std::string start = archive.readStart(member, NpyHeader::mostBytes);
        try {
            array.shape = NpyHeader(start).shape;
            array.holdsMaps = true; // One that is past the limit is still a map, and is refused as one.
            array.holdsMaps = MapStack::mapSizeIn(array.shape).has_value();
        } catch (const InputError&) {
            continue; // Texts and objects may lie beside the maps. Choosing one tells what is wrong with it.
        }
    }
    if (isPlanningDataset(arrays)) {
        const std::size_t perSplit = arrays.size() / 3;
        for (Candidate& array : arrays)
            array.holdsMaps &= array.name == "arr_0" || array.name == concat("arr_", perSplit) ||
                               array.name == concat("arr_", 2 * perSplit);
    }
    return arrays;
}

/// The first that is named like a map, else the first that is shaped like one, else the first.
const Candidate& likeliest(const std::vector<Candidate>& arrays)
{
    const auto rank = [](const Candidate& array) {
        const std::string name = lowerCase(array.name);
        const auto mentions = [&](std::string_view word) { return name.find(word) != std::string::npos; };
        if (!array.holdsMaps)
            return 4;
        if (isNamedAsCompanion(name))
            return 3;
        if (name == "map" || name == "maps" || name == "grid")
            return 0;
        return mentions("map") || mentions("grid") || mentions("occupancy") ? 1 : 2;
    };
    return *std::ranges::min_element(arrays, {}, rank);
}

const Candidate& named(const std::vector<Candidate>& arrays, const std::string& name)
{
    std::vector<std::string> names;
    for (const Candidate& array : arrays) {
        if (array.name == name)
            return array;
        names.push_back(array.name);
    }
    throw InputError(concat("it has no array '", name, "', only ", listOf(names)));
}

MapStack decodeArchive(std::string_view bytes, const std::string& wanted)
{
    const ZipReader archive(bytes);
    const std::vector<Candidate> arrays = surveyArrays(archive);
    if (arrays.empty())
        throw InputError("this archive holds no NumPy array; if it is a spreadsheet, save it as CSV");
    const Candidate& chosen = wanted.empty() ? likeliest(arrays) : named(arrays, wanted);

    MapReading origin;
    for (const Candidate& array : arrays) {
        if (array.holdsMaps)
            origin.arrays.push_back(array.name);
    }
    if (wanted.empty() && origin.arrays.size() > 1)
        origin.warnings.push_back(concat(chosen.name, " was read; ", optionName("array"),
                                         " picks another of ", listOf(origin.arrays)));
    return namingFile(chosen.name, [&] {
        const NpyHeader header(archive.readStart(chosen.member, NpyHeader::mostBytes));
        MapStack::checkedMapSizeIn(header.shape);
        header.checkedSize(chosen.member.size);
        origin.format = concat("NumPy archive, array ", chosen.name, ", ", describe(header));
        return MapStack(NpyArray(archive.read(chosen.member, mostNpyBytes)), std::move(origin));
    });
}

} // namespace

bool isNumpy(std::string_view bytes)
{
    return isNpy(bytes) || isZip(bytes);
}

bool isNamedAsCompanion(std::string_view name)
{
    return mentionsAny(name, {"start", "starts", "goal", "goals", "path", "paths", "trajs", "trajectories",
                              "dists", "distances", "costs", "policies", "labels", "targets"});
}

MapStack decodeNumpyMaps(std::string bytes, const std::string& array)
{
    if (isZip(bytes))
        return decodeArchive(bytes, array);
    const NpyHeader header(bytes);
    MapStack::checkedMapSizeIn(header.shape);
    return {NpyArray(std::move(bytes)), {.format = concat("NumPy array, ", describe(header))}};
}

} // namespace astarscope
