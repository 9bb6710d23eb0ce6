#include "core/formats/datasets/folder_listing.h"

#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/formats/map_file.h"
#include "core/formats/maps/movingai_map.h"
#include "core/formats/maps/numpy_map.h"
#include "core/formats/maps/ros_map.h"
#include "core/formats/maps/text_grid.h"
#include "core/storage/input_file.h"

#include <algorithm>
#include <set>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

using Reason = std::optional<std::string_view>;

constexpr std::string_view notAMap = "it is not a map";

std::vector<fs::path> visibleEntriesOf(const fs::path& folder)
{
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!entry->path().filename().string().starts_with('.'))
            files.push_back(entry->path());
    }
    if (error)
        throw FileError(concat("cannot read the folder ", folder.string(), ": ", error.message()));
    std::ranges::sort(files);
    return files;
}

/// Notes, settings and tables share their extensions with maps, so the start of such a file decides.
Reason whyTextIsNoMap(const fs::path& file)
{
    try {
        const std::string start = decodeText(readFileStart(file, 4096));
        if (hasYamlExtension(file))
            return hasImageKey(start) || imageNamedBy(file) ? Reason() : notAMap;
        if (start.starts_with("x,y\n") || start.starts_with("x,y,x_m,y_m\n"))
            return "it is a list of points";
        return hasRowOfNumbers(start) || isMovingAiMap(start) ? Reason() : notAMap;
    } catch (const Error&) {
        return std::nullopt; // Reading it will tell why it cannot be read.
    }
}

bool isArrayFile(const fs::path& file)
{
    return extensionOf(file) == ".npy" || extensionOf(file) == ".npz";
}

Reason whyItIsNoMap(const fs::path& file)
{
    static const std::vector<std::string_view> extensions = mapExtensions();
    const std::string extension = extensionOf(file);
    if (extension == ".scen")
        return "it is a scenario, which `astarscope scen` solves";
    if (extension == ".gif")
        return "a GIF is not read; save it as a PNG";
    if (file.filename() == "problems.csv")
        return "it lies beside the folders of the splits, and belongs in them";
    if (hasYamlExtension(file) || extension == ".txt" || extension == ".csv" || extension == ".tsv")
        return whyTextIsNoMap(file);
    return std::ranges::count(extensions, extension) > 0 ? Reason() : notAMap;
}

} // namespace

FolderListing listFolder(const fs::path& folder)
{
    const std::vector<fs::path> files = visibleEntriesOf(folder);
    std::set<fs::path> namedImages;
    for (const fs::path& file : files) {
        const auto image = hasYamlExtension(file) ? imageNamedBy(file) : std::nullopt;
        if (std::error_code ignored;
            image && *image != file && equivalent(*image, folder / image->filename(), ignored))
            namedImages.insert(image->filename());
    }

    const auto isNamedAsMaps = [](const fs::path& file) { return !isNamedAsCompanion(file.stem().string()); };
    const bool hasArrayOfMaps = std::ranges::any_of(
        files, [&](const fs::path& file) { return isArrayFile(file) && isNamedAsMaps(file); });

    FolderListing listing;
    for (const fs::path& file : files) {
        if (namedImages.contains(file.filename()))
            continue;
        if (std::error_code ignored; is_directory(file, ignored))
            listing.subfolders.push_back(file);
        else if (hasArrayOfMaps && isArrayFile(file) && !isNamedAsMaps(file))
            listing.others.emplace(file, "by its name it goes with the maps, and holds none; a problems.csv "
                                         "states starts, goals and paths");
        else if (const Reason reason = whyItIsNoMap(file))
            listing.others.emplace(file, *reason);
        else
            listing.maps.push_back(file);
    }
    return listing;
}

std::vector<fs::path> listMaps(const fs::path& folder)
{
    return listFolder(folder).maps;
}

} // namespace astarscope
