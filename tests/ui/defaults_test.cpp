#include "core/base/text.h"
#include "core/formats/map_file.h"
#include "core/maps/generator.h"
#include "core/planners/comparison/comparison.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace astarscope::test {

class DefaultsTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

private slots:
    void initTestCase()
    {
        create_directory(m_folder / "maps");
        for (int index = 0; index < 5; ++index)
            writeMapImage(m_folder / concat("maps/", index, ".png"),
                          generateMap(MapKind::Traps, {24, 16}, index));
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void aMovingAiMapHasSolidCornersUnlessMooreIsChosen()
    {
        WindowDriver user;
        QVERIFY(
            user.open(m_folder.write("wall.map", "type octile\nheight 3\nwidth 3\nmap\n..@\n.@.\n@..\n")));
        QCOMPARE(user.search().start().options.moves, Moves::Octile);
        user.showPanel("Settings");
        user.choose("Moves", "Moore");
        user.click("Run");
        QVERIFY(user.waitForRuns("wall.map"));
        QCOMPARE(user.search().start().options.moves, Moves::Moore);
    }

    void aCardLargerThanThisMachineIsTheLimit()
    {
        WindowDriver user;
        QVERIFY(user.open(sourcePath("maps/rooms.png")));
        user.workbench().settings.change([](ui::Settings& settings) {
            settings.engines = ui::Engines::Dense;
            settings.budget = std::int64_t{4} << 40;
        });
        QTRY_VERIFY(user.verdict().contains("AstarScope's dense engine keeps 313 KiB a step; 4 TiB fits"));
        VERIFY_CONTAINS(user.verdict(), "The published PyTorch code keeps 1.22 MiB a step");
    }

    void aTrainingIsForecastAndThenOfferedForComparisonUnderItsOwnRules()
    {
        WindowDriver user;
        user.click("Train");
        user.workbench().settings.change([&](ui::Settings& settings) {
            settings.training = {
                .data = m_folder / "maps",
                .values = {{"epochs", "1"}, {"encoder", "unet"}, {"moves", "four"}, {"g-ratio", "0.4"}}};
        });
        QTRY_VERIFY_WITH_TIMEOUT(user.verdict().contains("training unet on maps of 24x16"), 60'000);
        VERIFY_CONTAINS(user.headline(1), "Published code");
        user.click("Start");
        QVERIFY(user.waitForTraining());
        QVERIFY(!user.verdict().contains("published"));

        user.click("Compare");
        user.click("Run");
        QTRY_VERIFY_WITH_TIMEOUT(user.workbench().comparison.result() && !user.workbench().isBusy(), 60'000);
        const Comparison& result = *user.workbench().comparison.result();
        QCOMPARE(result.planners.front().name, "Just trained");
        QCOMPARE(result.planners.front().gRatio, 0.4);
        QCOMPARE(result.moves, Moves::Four);

        const auto* const worst = user.find<QTreeWidget>("worst");
        QSet<QString> names;
        for (int row = 0; row < worst->topLevelItemCount(); ++row)
            names << worst->topLevelItem(row)->text(0);
        QVERIFY(names.size() > 1);
        QCOMPARE(names.size(), worst->topLevelItemCount());
    }
};

static const bool registered = registerSuite<DefaultsTest>();

} // namespace astarscope::test

#include "defaults_test.moc"
