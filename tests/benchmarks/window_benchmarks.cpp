#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/formats/map_file.h"
#include "core/maps/generator.h"
#include "core/memory/size_rules.h"
#include "core/records/run_writer.h"
#include "core/storage/output_file.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/process.h"
#include "tests/support/snapshot_samples.h"
#include "ui/common/wording.h"
#include "ui/export/export.h"
#include "ui/map/map_list_view.h"
#include "ui/plot/views/step_plot.h"
#include "ui/window/main_window.h"
#include "ui/window/screen.h"

#include <QApplication>
#include <QDialog>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QTest>

#include <ctime>

namespace astarscope::bench {
namespace {

/// Unlike the clock, it stands still while other programs have the core.
double secondsOfThisThread()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

class WindowBench {
public:
    WindowBench()
    {
        workbench().search.player().setPrefersLive(false); // Seeks are timed on finished runs.
        m_window.show();
        QTest::qWait(50);
    }

    std::vector<Row> rows;

    ui::Workbench& workbench() { return m_window.workbench(); }

    void press(Qt::Key key) { QTest::keyClick(&m_window, key); }

    /// The longest that the event loop was kept from a timer between `start` and the end of its work.
    void timeStalls(const std::string& name, const std::function<void()>& start)
    {
        double longest = 0;
        double longestWork = 0;
        Stopwatch sinceTick;
        double workAtTick = secondsOfThisThread();
        QTimer ticks;
        QObject::connect(&ticks, &QTimer::timeout, [&] {
            longest = std::max(longest, std::exchange(sinceTick, {}).seconds());
            const double work = secondsOfThisThread();
            longestWork = std::max(longestWork, work - std::exchange(workAtTick, work));
        });
        ticks.start(1);
        start();
        QEventLoop loop;
        for (int idleRounds = 0; idleRounds < 5;) {
            QTimer::singleShot(50, &loop, &QEventLoop::quit);
            loop.exec();
            idleRounds = workbench().isBusy() ? 0 : idleRounds + 1;
        }
        rows.push_back({"longest stall, " + name, longest});
        rows.push_back({"  in the thread's own time", longestWork});
    }

    /// Until it is drawn.
    void timeOpening(const std::filesystem::path& path)
    {
        const Stopwatch stopwatch;
        const std::clock_t used = std::clock();
        workbench().files.open({ui::fromPath(path)});
        while (workbench().isBusy())
            QTest::qWait(5);
        drawAll();
        rows.push_back({"opening", stopwatch.seconds()});
        rows.push_back(
            {"  in the processor's time", 1.0 * static_cast<double>(std::clock() - used) / CLOCKS_PER_SEC});
    }

    /// Every view is redrawn. The first seeks go forwards, so that each also uncovers more of the plot.
    void timeSeeks(const std::string& name)
    {
        ui::Session& session = workbench().jobsInFront().session();
        const auto seek = [&](std::int32_t position) {
            workbench().jobsInFront().player().seek(position);
            drawAll();
        };
        const std::int32_t first = session.cursor();
        const std::int32_t last = session.lastPosition();
        Random random(1);
        timeFrames(name, [&](int frame) {
            seek(frame < frames / 2 ? first + static_cast<std::int32_t>(std::int64_t{last - first} *
                                                                        (frame + 1) / (frames / 2))
                                    : random.between(0, last));
        });
    }

    void timeSeeksWithEachField()
    {
        timeSeeks("a seek");
        for (const auto& [key, field] : {std::pair{Qt::Key_3, "f"}, std::pair{Qt::Key_5, "softmax"}}) {
            QTest::keyClick(&m_window, key);
            drawAll();
            timeSeeks(concat("a seek, showing ", field));
        }
        QTest::keyClick(&m_window, Qt::Key_0);
    }

    void timeRescaling()
    {
        auto* const plot = &m_window.screenInFront().stepPlot();
        timeFrames("redrawing the whole plot", [&](int frame) {
            plot->setScales({.logMemory = frame % 2 == 0});
            drawAll();
        });
    }

    void timeExportDialog()
    {
        timeStalls("opening the export dialog",
                   [&] { QTest::keyClick(&m_window, Qt::Key_E, Qt::ControlModifier); });
        m_window.findChild<QDialog*>()->close();
    }

    void timeScrolling()
    {
        QScrollBar* const bar = m_window.findChild<ui::MapListView*>()->verticalScrollBar();
        timeFrames("scrolling", [&](int frame) {
            bar->setValue(bar->maximum() * frame / frames);
            drawAll();
        });
    }

private:
    static constexpr int frames = 100;

    /// Views refresh in one turn of the event loop, and are painted in the next.
    static void drawAll()
    {
        QCoreApplication::processEvents();
        QCoreApplication::processEvents();
    }

    void timeFrames(const std::string& name, const std::function<void(int)>& draw)
    {
        std::vector<double> seconds;
        for (int frame = 0; frame < frames; ++frame) {
            const Stopwatch stopwatch;
            draw(frame);
            seconds.push_back(stopwatch.seconds());
        }
        std::sort(seconds.begin(), seconds.end());
        rows.push_back({name, seconds[frames / 2]});
        rows.push_back({concat("  the slowest of ", frames), seconds.back()});
    }

    ui::MainWindow m_window;
};

/// A block that is taken and freed in turn, with a new size each time.
void writeLongRun(const std::filesystem::path& path, int samples)
{
    RunWriter writer(path);
    std::vector<Record> records{
        RunStart{.budget = gibibyte, .available = gibibyte},
        MemoryChange{.action = MemoryAction::AcquireSegment, .bytes = 512 * mebibyte}};
    for (int step = 1; step <= samples; ++step) {
        records.emplace_back(
            MemoryChange{.stamp = {.phase = Phase::Forward, .step = step},
                         .action = step % 2 == 1 ? MemoryAction::Allocate : MemoryAction::Free,
                         .owner = Owner::SavedSteps,
                         .bytes = ((step - 1) / 2 % 100'000 + 1) * 4 * kibibyte});
        if (step % 1000 == 0)
            writer.append(std::exchange(records, {}));
    }
    records.emplace_back(RunEnd{});
    writer.append(records);
}

/// A million events from 200 lines, with 100,000 blocks in use at the end. Stacks are shared, as PyTorch's
/// are.
void writeLongSnapshot(const std::filesystem::path& path)
{
    using namespace test::pickled;
    constexpr int lines = 200;
    constexpr int blocksInSegment = 1000;
    constexpr std::int64_t bytes = 2 * kibibyte;
    constexpr std::int64_t scratch = std::int64_t{1} << 40;
    const auto stackOf = [](int number) { return withOperand("j", number % lines); };
    test::pickled::Trace trace;
    std::vector<std::string> segments;
    std::vector<std::string> blocks;
    for (int kept = 0; kept < 100'000; ++kept) {
        for (int passing = 0; passing < 3; ++passing)
            trace.add("alloc", scratch, 20 * mebibyte, stackOf(kept + passing)).free(scratch, 20 * mebibyte);
        trace.add("alloc", kept * bytes, bytes, stackOf(kept));
        blocks.push_back(block(bytes, kept < lines ? framesTo("model.py", kept + 1) + withOperand("r", kept)
                                                   : stackOf(kept)));
        if (blocks.size() == blocksInSegment)
            segments.push_back(segment((kept + 1 - blocksInSegment) * bytes, blocksInSegment * bytes,
                                       std::exchange(blocks, {})));
    }
    segments.push_back(segment(scratch, 20 * mebibyte, {}));
    writeFile(path, snapshot(segments, {trace.events()}));
}

std::vector<Row> timeExamples()
{
    WindowBench bench;
    bench.timeStalls("running both engines", [&] { bench.workbench().examples.openSearch(); });
    bench.timeSeeksWithEachField();
    bench.timeStalls("playing both engines live",
                     [&] { bench.workbench().search.player().setPrefersLive(true); });
    bench.timeExportDialog();
    const QTemporaryDir folder;
    for (const char* name : {"all.png", "all.pdf", "all.gif"}) {
        bench.timeStalls(concat("exporting ", name), [&] {
            const auto runs = ui::FigureRuns::of(bench.workbench().search.session());
            bench.workbench().saver.save(
                name, [=, path = ui::toPath(folder.filePath(name))](const ui::TaskLink& link) {
                    ui::exportFigure(runs, path, {.plot = "all"}, link);
                });
        });
    }
    bench.timeStalls("training the retention example", [&] { bench.workbench().examples.openRetention(); });
    bench.timeStalls("running the guide", [&] {
        bench.workbench().search.player().setPrefersLive(false);
        bench.workbench().examples.openGuide();
    });
    bench.timeSeeks("a seek, with A* and the guide side by side");
    bench.timeStalls("comparing the bundled models", [&] {
        bench.workbench().mode.set(ui::Mode::Compare);
        bench.workbench().comparison.run();
    });
    bench.timeStalls("changing the theme", [] { ui::applyTheme(ui::Theme::Dark); });
    return bench.rows;
}

std::vector<Row> timeLongRun()
{
    const ScratchFile file(".jsonl");
    writeLongRun(file.path, 1'000'000);
    WindowBench bench;
    bench.timeStalls("loading", [&] { bench.workbench().files.open({ui::fromPath(file.path)}); });
    bench.timeSeeks("a seek");
    bench.timeRescaling();
    return bench.rows;
}

std::vector<Row> timeLongSnapshot()
{
    const ScratchFile file(".pickle");
    writeLongSnapshot(file.path);
    WindowBench bench;
    bench.timeOpening(file.path);
    bench.timeStalls("loading", [&] { bench.workbench().files.open({ui::fromPath(file.path)}); });
    bench.timeSeeks("a seek");
    bench.timeRescaling();
    return bench.rows;
}

std::vector<Row> timeFolder()
{
    const QTemporaryDir folder;
    for (int index = 0; index < 1000; ++index)
        writeMapImage(ui::toPath(folder.filePath(QString("%1.png").arg(index))),
                      generateMap(MapKind::Traps, {400, 200}, index));
    WindowBench bench;
    bench.timeStalls("opening", [&] { bench.workbench().files.open({folder.path()}); });
    bench.workbench().jobsInFront().player().pause();
    bench.timeScrolling();
    return bench.rows;
}

std::vector<Row> timeMap(const std::filesystem::path& path)
{
    WindowBench bench;
    bench.timeStalls("opening and searching", [&] { bench.workbench().files.open({ui::fromPath(path)}); });
    bench.timeSeeksWithEachField();
    bench.timeStalls("showing the heuristic's error", [&] { bench.press(Qt::Key_8); });
    return bench.rows;
}

std::vector<Row> timeLargestMap()
{
    const ScratchFile file(".png");
    writeMapImage(file.path, generateMap(MapKind::Rooms, {4000, 4000}, 1));
    return timeMap(file.path);
}

} // namespace

std::vector<Benchmark> windowBenchmarks(const std::vector<std::string>& maps)
{
    std::vector<Benchmark> all{{"Window, the examples of 400x200", timeExamples},
                               {"Window, a run of a million samples", timeLongRun},
                               {"Window, a snapshot of a million events", timeLongSnapshot},
                               {"Window, a folder of 1,000 maps", timeFolder},
                               {"Window, rooms of 4000x4000", timeLargestMap}};
    for (const std::string& map : maps)
        all.push_back({"Window, " + map, [map] { return timeMap(map); }});
    return all;
}

} // namespace astarscope::bench
