#include "core/device/devices.h"
#include "core/formats/scenario_file.h"
#include "core/jobs/shortest_lengths.h"
#include "core/storage/input_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace astarscope::test {
namespace {

/// The captures of each row of the tables in SOURCES.md that matches.
std::vector<QStringList> rowsLike(const QString& pattern)
{
    const QString page = QString::fromStdString(readFile(referencePath("maps/SOURCES.md"), 1 << 20));
    std::vector<QStringList> rows;
    for (const auto& match : QRegularExpression(pattern).globalMatch(page))
        rows.push_back(match.capturedTexts());
    return rows;
}

std::filesystem::path pathOf(const QString& name)
{
    return referencePath("maps/" + name.toStdString());
}

QString countsOf(const OccupancyMap& map)
{
    return QString("%1x%2 %3/%4/%5/%6")
        .arg(map.size.width)
        .arg(map.size.height)
        .arg(map.count(Cell::Free))
        .arg(map.count(Cell::Occupied))
        .arg(map.count(Cell::Unknown))
        .arg(map.count(Cell::Graded));
}

} // namespace

/// Public maps, against the counts that were published with them.
class RealMapsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (!exists(referencePath("maps/SOURCES.md")))
            QSKIP("../shared/maps is absent");
    }

    void rosMapsAndImagesReadAsInNav2()
    {
        const auto rows = rowsLike(R"(\| `(\S+)` \| (\d+x\d+) \| (\d+/\d+/\d+/\d+) )");
        QCOMPARE(rows.size(), 9U);
        for (const QStringList& row : rows)
            QCOMPARE(countsOf(readMap(pathOf(row[1])).map), row[2] + " " + row[3]);
    }

    void benchmarkMapsHaveTheirCounts()
    {
        const auto rows = rowsLike(R"(\| `(\S+)` \| (\d+x\d+) \|(?: [^|]*[a-z] \|)? (\d+) \| (\d+) \|)");
        QCOMPARE(rows.size(), 10U);
        for (const QStringList& row : rows)
            QCOMPARE(countsOf(readMap(pathOf(row[1])).map),
                     QString("%1 %2/%3/0/0").arg(row[2], row[3], row[4]));
    }

    void stacksHaveTheirCounts()
    {
        const auto archive = pathOf("numpy/mazes_032_moore_c8.npz");
        const auto rows = rowsLike(R"(\| `(arr_\d)` .* \| (\d+) / \d+ \| (\d+) / (\d+) \|)");
        QCOMPARE(readMap(archive).arrays, (std::vector<std::string>{"arr_0", "arr_4", "arr_8"}));
        QCOMPARE(rows.size(), 3U);
        for (const QStringList& row : rows) {
            const MapOptions options{.array = row[1].toStdString()};
            QCOMPARE(countsOf(readMap(archive, options).map), QString("32x32 %1/%2/0/0").arg(row[3], row[4]));
            std::int64_t free = 0;
            for (const MapReading& reading : readAllMaps(archive, options))
                free += reading.map.count(Cell::Free);
            QCOMPARE(free, row[2].toLongLong());
        }
    }

    void scenariosHaveTheirLengths()
    {
        const auto files = rowsLike(R"(`(\S+\.scen)` \| \d+ of (\d+) )");
        QCOMPARE(files.size(), 4U);
        const std::unique_ptr<Device> device = openCpu();
        CachingAllocator allocator(*device, 1 << 30);
        for (const QStringList& file : files) {
            const ScenarioPart part = readScenario(pathOf(file[1])).at(0);
            QCOMPARE(std::ssize(part.rows), file[2].toLongLong());
            const OccupancyMap map = readScenarioMap(findScenarioMap(pathOf(file[1]), part), part).map;

            const std::size_t stride = part.rows.size() > 1000 ? 100 : 1; // The whole maze takes minutes.
            std::vector<Endpoints> problems;
            for (std::size_t i = 0; i < part.rows.size(); i += stride)
                problems.push_back(part.rows[i].endpoints);
            const auto lengths = shortestLengths({*device, allocator}, allocator.budget(), map, problems);
            for (std::size_t i = 0; i < problems.size(); ++i)
                VERIFY_AT_MOST(std::abs(lengths.at(i).value() - part.rows[i * stride].length), 0.01);
        }
    }
};

static const bool registered = registerSuite<RealMapsTest>();

} // namespace astarscope::test

#include "real_maps_test.moc"
