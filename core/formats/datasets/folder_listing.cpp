#include "core/formats/datasets/folder_listing.h"

#include "core/base/text.h"
#include "core/formats/io/input_file.h"
#include "core/formats/io/text_file.h"
#include "core/formats/map_file.h"
#include "core/formats/maps/movingai_map.h"
#include "core/formats/maps/ros_yaml.h"
#include "core/formats/maps/text_grid.h"

#include <algorithm>
#include <set>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

enum class Role { Map, Companion, Other };

std::vector<fs::path> visibleFilesIn(const fs::path& folder)
{
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (std::error_code ignored;
            !entry->is_directory(ignored) && !entry->path().filename().string().starts_with('.'))
            files.push_back(entry->path());
    }
    if (error)
        throw FileError(concat("cannot read the folder ", folder.string(), ": ", error.message()));
    std::sort(files.begin(), files.end());
    return files;
}

/// Notes, settings and tables share their extensions with maps, so the start of such a file decides.
Role roleOfText(const fs::path& file)
{
    try {
        const std::string start = decodeText(readFileStart(file, 4096));
        if (hasYamlExtension(file))
            return hasImageKey(start) || imageNamedBy(file) ? Role::Map : Role::Other;
        if (start.starts_with("x,y\n") || start.starts_with("x,y,x_m,y_m\n"))
            return Role::Companion;
        return hasRowOfNumbers(start) || isMovingAiMap(start) ? Role::Map : Role::Other;
    } catch (const Error&) {
        return Role::Map; // Reading it will tell why it cannot be read.
    }
}

Role roleOf(const fs::path& file)
{
    static const std::vector<std::string_view> extensions = mapExtensions();
    const std::string extension = extensionOf(file);
    if (extension == ".scen" || file.filename() == "problems.csv")
        return Role::Companion;
    if (hasYamlExtension(file) || extension == ".txt" || extension == ".csv" || extension == ".tsv")
        return roleOfText(file);
    return std::count(extensions.begin(), extensions.end(), extension) > 0 ? Role::Map : Role::Other;
}

} // namespace

FolderListing listFolder(const fs::path& folder)
{
    const std::vector<fs::path> files = visibleFilesIn(folder);
    std::set<fs::path> namedImages;
    for (const fs::path& file : files) {
        const auto image = hasYamlExtension(file) ? imageNamedBy(file) : std::nullopt;
        if (std::error_code ignored;
            image && *image != file && equivalent(*image, folder / image->filename(), ignored))
            namedImages.insert(image->filename());
    }

    FolderListing listing;
    for (const fs::path& file : files) {
        if (const Role role = namedImages.contains(file.filename()) ? Role::Companion : roleOf(file);
            role != Role::Companion)
            (role == Role::Map ? listing.maps : listing.others).push_back(file);
    }
    return listing;
}

std::vector<fs::path> listMaps(const fs::path& folder)
{
    return listFolder(folder).maps;
}

} // namespace astarscope
