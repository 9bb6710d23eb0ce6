#include "core/formats/arrays/cell_values.h"
#include "core/formats/arrays/npy.h"
#include "core/formats/datasets/problem_row.h"
#include "core/formats/io/csv_table.h"
#include "core/formats/io/zip_archive.h"
#include "core/formats/scenario_file.h"
#include "tests/fuzz/harness.h"

#include <cstdlib>

namespace astarscope::fuzz {
namespace {

void tryMap(const std::filesystem::path& file, const MapOptions& options)
{
    allowingRefusal([&] {
        const MapReading reading = readMap(file, options);
        if (std::ssize(reading.map.cells) != reading.map.size.cells() || reading.map.cells.empty())
            std::abort();
        if (reading.frame)
            reading.frame->cellAt(reading.frame->centreOf({0, 0}));
    });
}

} // namespace

void tryInput(std::string_view bytes)
{
    [[maybe_unused]] static const auto imageOfYaml = scratchFile("a.pgm", "P2 3 2 255 0 50 100 150 205 254");
    const MapOptions unusual{.invert = true,
                             .threshold = 0.3,
                             .resize = GridSize{3, 5},
                             .unknownIsFree = true,
                             .values = enumValues<Values>()[bytes.size() / 4 % enumCount<Values>],
                             .gradedCost = 2};
    const MapOptions options = bytes.size() % 4 == 0 ? unusual : MapOptions();
    const auto file = scratchFile("input", bytes);
    tryMap(file, options);
    if (isNpy(bytes)) // Inside an archive, a checksum would stop every mutation.
        tryMap(scratchFile("input.npz", zip({{"map.npy", bytes}})), {.index = 1});
    tryMap(file, {.tile = 1});
    allowingRefusal([&] { readNumbers(file); });
    allowingRefusal([&] { Target(file).grid(); });
    allowingRefusal([&] { readScenario(file); });
    allowingRefusal([&] { parseCsvTable(std::string(bytes), "start_x"); });
}

} // namespace astarscope::fuzz
