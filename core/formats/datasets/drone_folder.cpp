#include "core/base/random.h"
#include "core/formats/arrays/npy.h"
#include "core/formats/datasets/file_notes.h"
#include "core/formats/datasets/folder_listing.h"
#include "core/formats/datasets/published_pictures.h"
#include "core/formats/images/picture_file.h"
#include "core/formats/io/zip_archive.h"
#include "core/maps/demonstration.h"
#include "core/storage/input_file.h"

#include <algorithm>

namespace astarscope {
namespace {

namespace fs = std::filesystem;

/// Those of every scene in the folder, or its own if it is a scene.
std::vector<fs::path> videosIn(const fs::path& folder)
{
    std::vector<fs::path> videos;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder,
                                                fs::directory_options::follow_directory_symlink |
                                                    fs::directory_options::skip_permission_denied,
                                                error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool isVideo = name.starts_with("video") && parseInteger(name.substr(5));
        if (std::error_code ignored; isVideo && entry->is_directory(ignored))
            videos.push_back(entry->path());
        if (isVideo || entry.depth() > 0)
            entry.disable_recursion_pending();
    }
    std::ranges::sort(videos);
    return videos;
}

std::vector<fs::path> samplesIn(const fs::path& video)
{
    FolderListing listing = listFolder(video);
    std::erase_if(listing.maps, [](const fs::path& file) { return extensionOf(file) != ".npz"; });
    return listing.maps;
}

class Sample {
public:
    explicit Sample(const fs::path& file)
        : m_arrays(unzip(readFile(file, mostNpyBytes), mostNpyBytes,
                         [](const std::string& name) { return name.ends_with("image.npy"); }))
    {
    }

    Example toExample(Moves moves, bool& hasGaps) const
    {
        const NpyArray track(bytesOf("traj_image"));
        if (track.shape().size() != 2)
            throw InputError(
                concat("its traj_image has the shape ", toText(track.shape()), ", not (rows, columns)"));
        const GridSize size = checkedGridSize(track.shape()[1], track.shape()[0]);
        const Endpoints ends{endIn("start_image", size), endIn("goal_image", size)};
        Example example{.map = {size, decodePictures(bytesOf("image")).front()},
                        .goal = ends.goal,
                        .start = ends.start,
                        .demonstration = markedIn("traj_image", size)};
        if (example.demonstration.empty())
            throw InputError("its demonstration, traj_image, is empty");
        hasGaps = flawOfDemonstration(example.demonstration, size, ends, moves).has_value();
        return example;
    }

private:
    const std::string& bytesOf(const std::string& name) const
    {
        const auto found = m_arrays.find(name + ".npy");
        if (found == m_arrays.end())
            throw InputError(concat("it has no array ", name));
        return found->second;
    }

    std::vector<std::int32_t> markedIn(const std::string& name, GridSize size) const
    {
        const NpyArray array(bytesOf(name));
        if (array.shape() != Shape{size.height, size.width})
            throw InputError(
                concat("its ", name, " has the shape ", toText(array.shape()), ", unlike its traj_image"));
        std::vector<std::int32_t> cells;
        for (std::int32_t cell = 0; cell < size.cells(); ++cell) {
            if (array[cell] != 0)
                cells.push_back(cell);
        }
        return cells;
    }

    Point endIn(const std::string& name, GridSize size) const
    {
        const std::vector<std::int32_t> cells = markedIn(name, size);
        if (cells.size() != 1)
            throw InputError(
                concat("its ", name, " marks ", counted(std::ssize(cells), "cell"), ", not one"));
        return size.pointAt(cells.front());
    }

    std::map<std::string, std::string> m_arrays;
};

} // namespace

bool isDroneFolder(const fs::path& folder)
{
    return listFolder(folder).maps.empty() &&
           std::ranges::any_of(videosIn(folder),
                               [](const fs::path& video) { return !samplesIn(video).empty(); });
}

Dataset readDroneFolder(const fs::path& folder, Moves moves, const std::stop_token& stop)
{
    Dataset data;
    FileNotes skipped;
    FileNotes warnings;
    for (const fs::path& video : videosIn(folder)) {
        for (const fs::path& file : samplesIn(video)) {
            if (stop.stop_requested())
                return data;
            try {
                bool hasGaps = false;
                Example example = Sample(file).toExample(moves, hasGaps);
                example.name = file.lexically_relative(folder).string();
                (video.filename() == "video0" ? data.test : data.train).push_back(std::move(example));
                // They are recorded tracks, and the published training takes them as they are.
                if (hasGaps)
                    warnings.add(file, "the demonstration is broken: it does not join its start to its goal");
            } catch (const Error& error) {
                skipped.add(file, error.what());
            }
        }
    }
    Random(0).shuffle(data.train);
    const auto tenth = data.train.end() - (std::ssize(data.train) + 8) / 10;
    std::move(tenth, data.train.end(), std::back_inserter(data.validation));
    data.train.erase(tenth, data.train.end());
    skipped.appendTo(data.skipped);
    warnings.appendTo(data.warnings);
    return data;
}

} // namespace astarscope
