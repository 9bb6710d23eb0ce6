#include "core/formats/arrays/npz.h"

#include "core/formats/io/zip_archive.h"
#include "core/formats/map_file.h"
#include "core/storage/input_file.h"

namespace astarscope {
namespace {

constexpr std::string_view extension = ".npy";

} // namespace

NpzArrays readNpz(const std::filesystem::path& path, std::uint64_t mostBytes)
{
    return namingFile(path, [&] {
        NpzArrays arrays;
        for (auto& [name, content] :
             unzip(readFile(path, mostBytes), mostBytes,
                   [](const std::string& member) { return member.ends_with(extension); }))
            arrays.emplace(name.substr(0, name.size() - extension.size()), NpyArray(std::move(content)));
        return arrays;
    });
}

std::vector<std::string> arrayNamesIn(const std::filesystem::path& path)
{
    const std::string bytes = readFile(path, mostMapFileBytes);
    std::vector<std::string> names;
    if (!isZip(bytes))
        return names;
    for (const ZipReader::Member& member : namingFile(path, [&] { return ZipReader(bytes).members(); }))
        names.push_back(member.name.substr(0, member.name.rfind(extension)));
    return names;
}

std::string encodeNpz(const NpzArrays& arrays, std::string_view comment)
{
    std::map<std::string, std::string_view> members;
    for (const auto& [name, array] : arrays)
        members.emplace(name + std::string(extension), array.content());
    return zip(members, comment);
}

} // namespace astarscope
