#include "core/formats/path_csv.h"

#include "core/base/text.h"
#include "core/storage/output_file.h"

namespace astarscope {

std::string encodePathCsv(std::span<const Point> path, const std::optional<WorldFrame>& frame)
{
    constexpr int decimals = 6;
    std::string csv = frame ? "x,y,x_m,y_m\n" : "x,y\n";
    for (const Point cell : path) {
        csv += toText(cell);
        if (frame) {
            const Metres centre = frame->centreOf(cell);
            csv += concat(",", withDecimals(centre.x, decimals), ",", withDecimals(centre.y, decimals));
        }
        csv += '\n';
    }
    return csv;
}

void writePathCsv(const std::filesystem::path& file, std::span<const Point> path,
                  const std::optional<WorldFrame>& frame)
{
    writeFile(file, encodePathCsv(path, frame));
}

} // namespace astarscope
