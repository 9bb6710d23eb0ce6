#include "core/formats/path_csv.h"

#include "core/base/text.h"
#include "core/formats/io/text_file.h"
#include "core/formats/map_file.h"
#include "core/storage/input_file.h"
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

bool holdsPath(const std::filesystem::path& file)
{
    const std::string text = readFile(file, mostMapFileBytes);
    Lines lines(text);
    if (const auto header = lines.next(); header != "x,y" && header != "x,y,x_m,y_m")
        return false;
    std::optional<Point> previous;
    while (const auto line = lines.next()) {
        const Point cell = parsePoint(line->substr(0, line->find(',', line->find(',') + 1)));
        if (cell.x < 0 || cell.y < 0 ||
            (previous && std::max(std::abs(cell.x - previous->x), std::abs(cell.y - previous->y)) != 1))
            return false;
        previous = cell;
    }
    return true;
}

void writePathCsv(const std::filesystem::path& file, std::span<const Point> path,
                  const std::optional<WorldFrame>& frame)
{
    writeFile(file, encodePathCsv(path, frame));
}

} // namespace astarscope
