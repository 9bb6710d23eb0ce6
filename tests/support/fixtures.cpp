#include "tests/support/fixtures.h"

#include "core/base/random.h"
#include "core/device/devices.h"
#include "core/maps/endpoints.h"
#include "core/memory/size_rules.h"

#include <fstream>
#include <sstream>

namespace astarscope::test {

std::unique_ptr<Device> openTestDevice()
{
    return chooseDevice(qEnvironmentVariable("ASTARSCOPE_TEST_DEVICE", "cpu").toStdString()).device;
}

bool testsOnCpu()
{
    return qEnvironmentVariable("ASTARSCOPE_TEST_DEVICE", "cpu") == "cpu";
}

Solution solveForTest(const HostBatch& batch, const SearchOptions& options)
{
    const std::unique_ptr<Device> device = openTestDevice();
    DirectAllocator direct(*device);
    CachingAllocator caching(*device, 4 * gibibyte);
    return solve(*device, testsOnCpu() ? static_cast<Allocator&>(caching) : direct, batch, options);
}

SearchStart searchFromText(const std::vector<std::string>& rows)
{
    SearchStart search{
        .mapName = "text",
        .map = OccupancyMap(checkedGridSize(std::ssize(rows.front()), std::ssize(rows)), Cell::Free)};
    for (std::int32_t index = 0; index < search.map.size.cells(); ++index) {
        const Point cell = search.map.size.pointAt(index);
        const char letter = rows.at(cell.y).at(cell.x);
        search.map[cell] = letter == '#' ? Cell::Occupied : letter == '?' ? Cell::Unknown : Cell::Free;
        if (letter == 'S' || letter == 'G')
            (letter == 'S' ? search.endpoints.start : search.endpoints.goal) = cell;
    }
    return search;
}

HostBatch batchOf(const SearchStart& search)
{
    HostBatch batch{search.map.size, {search.endpoints}, search.map.passableMask(), search.cost};
    Random random(1);
    std::generate_n(std::back_inserter(batch.upstream), batch.size.cells(),
                    [&] { return static_cast<float>(2 * random.fraction() - 1); });
    return batch;
}

SearchJob roomsJob(GridSize size, Engine engine)
{
    const OccupancyMap map = generateMap(MapKind::Rooms, size, 1);
    return {.search = {.mapName = "rooms",
                       .map = map,
                       .endpoints = defaultEndpoints(map),
                       .options = {.engine = engine},
                       .loss = Loss::L1}};
}

RecordedJob record(const SearchJob& job, Device& device, std::int64_t budget)
{
    RecordedJob recorded;
    CachingAllocator allocator(device, budget);
    recorded.result = runSearchJob(job, device, allocator, [&](const std::vector<Record>& records) {
        for (const Record& record : records) {
            recorded.records.push_back(record);
            recorded.run.append(record);
        }
    });
    return recorded;
}

std::filesystem::path sourcePath(const std::string& relative)
{
    return std::filesystem::path(ASTARSCOPE_SOURCE_DIR) / relative;
}

std::filesystem::path referencePath(const std::string& relative)
{
    return sourcePath("../shared") / relative;
}

std::filesystem::path Sandbox::operator/(const std::string& name) const
{
    return std::filesystem::path(m_folder.path().toStdString()) / name;
}

std::filesystem::path Sandbox::write(const std::string& name, std::string_view content) const
{
    std::ofstream(*this / name, std::ios::binary) << content;
    return *this / name;
}

std::string Sandbox::read(const std::string& name) const
{
    return (std::ostringstream() << std::ifstream(*this / name, std::ios::binary).rdbuf()).str();
}

QStringList Sandbox::fileNames() const
{
    return QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden, QDir::Name);
}

} // namespace astarscope::test
