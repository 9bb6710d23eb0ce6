#include "core/formats/datasets/terrain_folder.h"

#include "core/base/text.h"
#include "core/formats/images/grey_image.h"
#include "core/formats/io/input_file.h"
#include "core/formats/path_csv.h"
#include "core/maps/shortest_path.h"
#include "core/storage/output_file.h"

namespace astarscope {
namespace {

constexpr std::string_view header = "picture,start_x,start_y,goal_x,goal_y,target,cost_map\n";

} // namespace

TerrainFolder::TerrainFolder(std::filesystem::path folder) : m_folder(std::move(folder)), m_table(header)
{
    const std::filesystem::path table = m_folder / "problems.csv";
    if (isFile(table) && !readFileStart(table, 2 * header.size()).starts_with(concat(header, "terrain_")))
        throw InputError(concat(table.string(), " is not that of painted terrain, and will not be replaced"));
    createFolder(m_folder / "costs");
    createFolder(m_folder / "paths");
}

void TerrainFolder::add(const std::string& picture, const OccupancyMap& terrain)
{
    const Endpoints ends{{0, 0}, {terrain.size.width - 1, terrain.size.height - 1}};
    const std::string costs = "costs/" + picture;
    const std::string path = concat("paths/", std::filesystem::path(picture).stem().string(), ".csv");
    writeFile(m_folder / picture, encodePng(*terrain.picture));
    writeFile(m_folder / costs, encodeGreyPng(terrain.size, {terrain.costs.begin(), terrain.costs.end()}));
    writePathCsv(m_folder / path, cheapestPath(terrain, ends, terrain.costs, Moves::Moore), std::nullopt);
    m_table += concat(picture, ",", ends.start, ",", ends.goal, ",", path, ",", costs, "\n");
}

void TerrainFolder::finish() const
{
    writeFile(m_folder / "problems.csv", m_table);
}

} // namespace astarscope
