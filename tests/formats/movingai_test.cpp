#include "core/formats/scenario_file.h"
#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

std::string mapOf(const std::string& rows)
{
    return "type octile\nheight 2\nwidth 3\nmap\n" + rows;
}

std::vector<ScenarioPart> scenarioOf(std::string_view text)
{
    return readScenario(Sandbox().write("a.scen", text));
}

} // namespace

class MovingAiTest : public QObject {
    Q_OBJECT

private slots:
    void readsEachLetter()
    {
        for (const auto& [way, text] : waysToSave(mapOf(".GS\n@Ot\n")))
            QVERIFY2(cellsOf("KÖLN.MAP", text) == ".../###", way);
        QCOMPARE(cellsOf("a.map", mapOf("SEe\n@E.\n")), ".../#..");
        QCOMPARE(cellsOf("a.txt", mapOf("...\n@..\n")), ".../#..");

        const MapReading odd = readSample("a.map", mapOf(".W.\n..x\n"));
        QCOMPARE(drawn(odd.map), ".#./..?");
        VERIFY_CONTAINS(warningsOf(odd), "water");
        VERIFY_CONTAINS(warningsOf(odd), "'x' on line 6");
    }

    void refusesAMapUnlikeItsHeader()
    {
        VERIFY_CONTAINS(errorOf("a.map", mapOf("...\n")), "cut off: it has 1 row");
        VERIFY_CONTAINS(errorOf("a.map", mapOf("...\n..")), "line 6: the row is cut off");
        VERIFY_CONTAINS(errorOf("a.map", mapOf("....\n....")), "line 5: the row has 4 letters");
        VERIFY_CONTAINS(errorOf("a.map", mapOf("...\n...\n...")), "line 7: there are more rows");
        VERIFY_CONTAINS(errorOf("a.map", "type octile\nheight 9000\nwidth 9000\nmap\n."), "past the limit");
        VERIFY_CONTAINS(errorOf("a.map", "type octile\nheight 2\nmap\n."), "no width");
        VERIFY_CONTAINS(errorOf("a.map", "type octile\nheight 2\n"), "cut off inside its header");
    }

    void readsScenarioRows()
    {
        for (const auto& [way, text] : waysToSave("version 1.0\n0 a.map 3 2 0 1 2 0 2.41421\n0 b.map 3 2 0 0 "
                                                  "0 0 0\n7 a.map 3 2 1 1 1 0 1\n")) {
            const std::vector<ScenarioPart> parts = scenarioOf(text);
            QVERIFY2(parts.size() == 2, way);
            QVERIFY2(parts[0].rows.size() == 2, way);
            QVERIFY2(parts[0].mapName == "a.map", way);
            QVERIFY2(parts[0].size == (GridSize{3, 2}), way);
            const ScenarioRow& row = parts[0].rows[0];
            QVERIFY2(row.endpoints.start == (Point{0, 1}), way);
            QVERIFY2(row.endpoints.goal == (Point{2, 0}), way);
            QVERIFY2(row.length == 2.41421, way);
        }
        const ScenarioPart oldest = scenarioOf("0\tmy maps/a b.map\t0\t1\t2\t0\t2.41").at(0);
        QCOMPARE(oldest.mapName, "my maps/a b.map");
        QVERIFY(!oldest.size);
    }

    void namesABadRow()
    {
        const auto errorIn = [](const std::string& rows) {
            return messageOf<InputError>([&] { scenarioOf("version 1\n" + rows); });
        };
        VERIFY_CONTAINS(errorIn(""), "no rows");
        VERIFY_CONTAINS(errorIn("\n0 a.map 3 2 0 1 2"), "line 3: the row is cut off");
        VERIFY_CONTAINS(errorIn("0 a.map 3 2 0 1 2 0 2,41"), "'2,41' is not a length");
        VERIFY_CONTAINS(errorIn("0 a.map 3 2 0 x 2 0 2"), "'x' is not a whole number");
        VERIFY_CONTAINS(errorIn("0 a.map 9000 9000 0 0 2 0 2"), "past the limit");
        VERIFY_CONTAINS(errorOf("a.scen", "version 1\n"), "astarscope scen");
    }

    void findsAndScalesTheScenariosMap()
    {
        const Sandbox folder;
        create_directories(folder / "maps/dao");
        create_directories(folder / "scenarios/dao");
        const auto scenario = folder / "scenarios/dao/a.map.scen";
        const ScenarioPart part{"maps/dao/a.map", GridSize{6, 2}, {{.line = 2}}};
        VERIFY_CONTAINS(messageOf<InputError>([&] { findScenarioMap(scenario, part); }), "--map");
        for (const char* place : {"maps/dao/a.map", "scenarios/dao/a.map"}) {
            folder.write(place, mapOf(".@.\n...\n"));
            QVERIFY2(equivalent(findScenarioMap(scenario, part), folder / place), place);
        }
        const MapReading scaled = readScenarioMap(folder / "maps/dao/a.map", part);
        QCOMPARE(drawn(scaled.map), "..##../......");
        VERIFY_CONTAINS(warningsOf(scaled), "scaled to the 6x2");
    }
};

static const bool registered = registerSuite<MovingAiTest>();

} // namespace astarscope::test

#include "movingai_test.moc"
