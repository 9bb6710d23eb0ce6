#include "core/formats/arrays/npz.h"

#include "core/formats/io/input_file.h"
#include "core/formats/io/zip_archive.h"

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

std::string encodeNpz(const NpzArrays& arrays)
{
    std::map<std::string, std::string_view> members;
    for (const auto& [name, array] : arrays)
        members.emplace(name + std::string(extension), array.content());
    return zip(members);
}

} // namespace astarscope
