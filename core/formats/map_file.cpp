#include "core/formats/map_file.h"

#include "core/formats/input_file.h"
#include "core/formats/map_image.h"
#include "core/formats/output_file.h"

namespace astarscope {

MapReading readMap(const std::filesystem::path& path)
{
    constexpr std::uint64_t mostBytes = 1 << 30;
    return namingFile(path, [&] { return decodeMapImage(readFile(path, mostBytes)); });
}

void writeMapImage(const std::filesystem::path& path, const OccupancyMap& map)
{
    writeFile(path, encodeMapImage(map));
}

} // namespace astarscope
