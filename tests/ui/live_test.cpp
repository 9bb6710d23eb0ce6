#include "core/device/host_memory.h"
#include "core/formats/map_file.h"
#include "core/memory/size_rules.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

#include <QSlider>

namespace astarscope::test {

class LiveTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    /// Opens a map, and holds its search before the first step.
    static bool openPaused(WindowDriver& user, const std::filesystem::path& map)
    {
        const auto pause = [&user](bool isPlaying) {
            if (isPlaying)
                user.workbench().jobsInFront().player().pause();
        };
        const auto pausing =
            connect(&user.workbench().jobsInFront().player(), &ui::Player::playingChanged, pause);
        user.drop(map.c_str());
        const bool isSetUp = QTest::qWaitFor(
            [&] { return user.session().focusedRun() && plotted(user).reserved > 0; }, 60'000);
        disconnect(pausing);
        return isSetUp;
    }

    static bool stepForward(WindowDriver& user, int steps = 1)
    {
        const std::int32_t goal = user.session().cursor() + steps;
        for (int step = 0; step < steps; ++step)
            user.press(Qt::Key_Right);
        return QTest::qWaitFor([&] { return user.session().cursor() == goal; }, 60'000);
    }

    static MemorySample plotted(WindowDriver& user)
    {
        return user.session().focusedRun()->memory().sampleAt(user.session().cursor());
    }

private slots:
    void initTestCase()
    {
        writeMapImage(m_folder / "door.png", searchFromText({"..#..", ".....", "..#.."}).map);
    }

    void init() { standin::reset({.driverVersion = 0}); }

    /// The system sees segments, not blocks. On this map a step's 10 MiB fill one segment exactly.
    void aPausedDenseSearchHoldsWhatThePlotShows()
    {
        constexpr std::int64_t bytesOfAStep = 10 * mebibyte;
        writeMapImage(m_folder / "large.png", OccupancyMap({2048, 1280}, Cell::Free));
        WindowDriver user;
        user.workbench().settings.set({.engines = ui::Engines::Dense, .budget = gibibyte});
        QVERIFY(openPaused(user, m_folder / "large.png"));
        QVERIFY(stepForward(user, 20));

        const std::int64_t reserved = plotted(user).reserved;
        const std::int64_t resident = readHostMemory().used;
        QVERIFY(stepForward(user));
        QCOMPARE(user.session().lastPosition(), 21);
        QCOMPARE(plotted(user).reserved - reserved, bytesOfAStep);
        const std::int64_t growth = readHostMemory().used - resident;
        VERIFY_AT_MOST(std::abs(growth - bytesOfAStep), 0.1 * bytesOfAStep);

        // The window's own memory is resident too, so the job's is what leaves with it.
        user.press(Qt::Key_Escape);
        QVERIFY(user.waitForRuns("large.png"));
        const std::int64_t held = resident + growth - readHostMemory().used;
        VERIFY_AT_MOST(std::abs(held - reserved - bytesOfAStep), 0.1 * reserved);
    }

    void stepsBothPassesOnTheGpuAndReplaysWhatIsPast()
    {
        standin::reset();
        WindowDriver user;
        user.workbench().settings.set({.engines = ui::Engines::Dense});
        QVERIFY(openPaused(user, m_folder / "door.png"));
        const Run& run = *user.session().focusedRun();
        QCOMPARE(run.start()->memory, MemoryKind::Gpu);

        for (std::int32_t position = 1; position <= 6; ++position) { // The search takes five steps.
            const std::int64_t launches = standin::activity().launches;
            QVERIFY(stepForward(user));
            QCOMPARE(run.lastPosition(), position);
            QVERIFY(standin::activity().launches > launches);
        }
        QTRY_COMPARE(user.label("position"), "backward step 1, live");
        VERIFY_AT_MOST(std::abs(std::int64_t(standin::activity().allocatedBytes) - plotted(user).reserved),
                       0.01 * plotted(user).reserved);

        const std::int64_t launches = standin::activity().launches;
        user.press(Qt::Key_Left);
        user.press(Qt::Key_Left);
        QVERIFY(stepForward(user));
        QTRY_COMPARE(user.label("position"), "step 5, replayed");
        QCOMPARE(standin::activity().launches, launches);

        user.press(Qt::Key_End);
        QTRY_VERIFY(run.end().has_value());
        QCOMPARE(user.session().cursor(), 10);
    }

    void theMainJobRunsOnTheGpu()
    {
        standin::reset();
        WindowDriver user;
        user.workbench().settings.set({.engines = ui::Engines::Both, .budget = 8 * mebibyte});
        QVERIFY(openPaused(user, sourcePath("maps/rooms.png")));
        QVERIFY(stepForward(user, 3));
        QVERIFY(user.waitForRuns("rooms.png"));
        user.press(Qt::Key_End);
        QTRY_VERIFY(user.headline(0).startsWith("Dense | Out of memory"));
        QTRY_VERIFY(user.headline(1).startsWith("Sparse | Found") && user.headline(1).contains("flat"));

        QVERIFY(user.exportTo((m_folder / "plot.svg").c_str()));
        QTRY_VERIFY(exists(m_folder / "plot.svg"));
        for (const char* const label : {"GPU memory", "Dense: out of memory", "Sparse: peak"})
            QVERIFY2(m_folder.read("plot.svg").find(label) != std::string::npos, label);
    }

    void seekingAheadRunsThatFarAndTheSwitchLetsGo()
    {
        WindowDriver user;
        QVERIFY(openPaused(user, sourcePath("maps/rooms.png")));
        auto* const slider = user.find<QSlider>("step");
        QTRY_VERIFY(slider->maximum() > 20'000);
        slider->setValue(20'000);
        QTRY_COMPARE(user.session().cursor(), 20'000);
        QCOMPARE(user.session().lastPosition(), 20'000);

        user.click("Live");
        QTRY_VERIFY(!user.workbench().jobsInFront().isRunning());
        QCOMPARE(user.search().status(), SearchStatus::Found);
        QCOMPARE(user.session().cursor(), 20'000);
        user.click("Live");
        QVERIFY(user.session().isLive());
    }

    void pinningLetsALiveRunEnd()
    {
        WindowDriver user;
        QVERIFY(openPaused(user, m_folder / "door.png"));
        user.press(Qt::Key_P);
        QTRY_VERIFY(user.session().focusedEntry()->isPinned);
        QCOMPARE(user.search().status(), SearchStatus::Found);
    }

    void anEditRunsAtFullSpeed()
    {
        WindowDriver user;
        QVERIFY(openPaused(user, m_folder / "door.png"));
        user.dragCells({4, 2}, {4, 0});
        QTRY_VERIFY(user.session().focusedRun()->end().has_value());
        QCOMPARE(user.search().status(), SearchStatus::Found);
    }
};

static const bool registered = registerSuite<LiveTest>();

} // namespace astarscope::test

#include "live_test.moc"
