#include "core/memory/size_rules.h"
#include "core/profiler/explanation.h"
#include "core/profiler/line_timeline.h"
#include "core/profiler/sources/snapshot/snapshot_reader.h"
#include "core/profiler/sources/snapshot/snapshot_runs.h"
#include "tests/support/fixtures.h"
#include "tests/support/snapshot_samples.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

using namespace pickled;

Run firstRunOf(const std::string& bytes)
{
    return runOf(decodeSnapshot(bytes).front());
}

QString refusalOf(const std::string& bytes)
{
    return messageOf<InputError>([&] { decodeSnapshot(bytes); });
}

/// Each segment's size, and then those of its blocks in use.
std::vector<std::int64_t> sizesAt(const Run& run, std::int32_t position)
{
    std::vector<std::int64_t> sizes;
    for (const auto& [segment, blocks] : snapshotOf(run)->layoutAt(position)) {
        sizes.push_back(segment.bytes);
        for (const Snapshot::Block& block : blocks)
            sizes.push_back(block.bytes);
    }
    return sizes;
}

/// Each batch makes a tensor, and keeps it or not. The annotations name device 0, whichever has the tensors.
std::string batches(int count, bool keeps, int device = 0)
{
    Trace trace;
    std::vector<std::string> blocks;
    std::vector<std::string> annotations;
    for (int batch = 0; batch < count; ++batch) {
        const std::int64_t address = keeps ? batch * mebibyte : 0;
        trace.add("alloc", address, mebibyte, framesTo("train.py", 5));
        if (keeps)
            blocks.push_back(block(mebibyte, framesTo("train.py", 5)));
        else
            trace.free(address, mebibyte);
        for (const char* stage : {"START", "END"})
            annotations.push_back(trace.annotation(stage, "Optimizer.step#SGD.step"));
    }
    std::vector<std::string> traces(device + 1, list({}));
    traces.back() = trace.events();
    return snapshot({segment(0, count * mebibyte, blocks, device)}, traces, annotations);
}

} // namespace

class SnapshotTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

private slots:
    void realSnapshotsHaveTheirKnownFigures()
    {
        struct Known {
            const char* name;
            std::int64_t events, segments, reserved, allocated, peakRequested, withoutPython, largest,
                leastCapacity;
            std::vector<std::string> lines;
        };
        if (!exists(referencePath("snapshots")))
            QSKIP("../shared/snapshots is absent");
        for (const Known& known : {Known{"training-step",
                                         19'136,
                                         377,
                                         7'235'174'400,
                                         6'816'891'392,
                                         7'013'335'044,
                                         3'407'011'840,
                                         1'694'699'520,
                                         7'168'065'536,
                                         {"optimizer.py:76", "optimizer.py:77"}},
                                   Known{"small-trace",
                                         5'163,
                                         216,
                                         14'180'941'824,
                                         1'377'753'600,
                                         13'923'997'700,
                                         1'050'073'088,
                                         327'680'000,
                                         14'178'844'672,
                                         {"model.py:39"}},
                                   Known{"old-state-only",
                                         1,
                                         176,
                                         11'844'714'496,
                                         11'840'159'744,
                                         0,
                                         0,
                                         11'840'159'744,
                                         0,
                                         {"pytorch_backend.py:190"}}}) {
            const Run run =
                readRunsOrSnapshot(referencePath("snapshots") / (known.name + std::string(".pickle"))).at(0);
            const MemoryHistory history = explain(run).history;
            QCOMPARE(run.lastPosition(), known.events);
            QCOMPARE(snapshotOf(run)->unmatchedEvents, 0);
            QCOMPARE(std::ssize(snapshotOf(run)->layoutAt(run.lastPosition())), known.segments);
            QCOMPARE(history.reserved, known.reserved);
            QCOMPARE(history.allocated, known.allocated);
            QCOMPARE(history.peakReserved, known.reserved);
            QCOMPARE(history.capacity->peakReserved, known.reserved);
            if (known.peakRequested > 0) {
                QCOMPARE(history.peak.bytes(), known.peakRequested);
                QCOMPARE(history.capacity->least, known.leastCapacity);
            }
            QCOMPARE(explain(run).verdict.name, "peak_only");
            QCOMPARE(history.peak.steps, 0);
            std::int64_t withoutPython = 0;
            std::vector<std::string> largest;
            for (const Holder& holder : history.holdersAtEnd) {
                withoutPython += holder.place.file.empty() ? holder.bytes : 0;
                if (!holder.place.file.empty() && holder.bytes >= known.largest)
                    largest.push_back(describe(holder.place) +
                                      (holder.bytes == known.largest ? "" : " is larger"));
            }
            std::sort(largest.begin(), largest.end());
            QCOMPARE(withoutPython, known.withoutPython);
            QCOMPARE(largest, known.lines);
        }
    }

    void aTraceThatBeginsInMidRunIsReplayedFromItsEnd()
    {
        Trace trace;
        trace.add("free_requested", 0, 1000).add("segment_alloc", gibibyte, 20 * mebibyte);
        trace.add("free_completed", 0, 1000)
            .add("alloc", gibibyte, 2 * mebibyte, framesTo("C:\\code\\a.py", 4));
        trace.add("segment_free", 0, 2 * mebibyte);
        const Run run = firstRunOf(
            snapshot({segment(gibibyte, 20 * mebibyte,
                              {block(2 * mebibyte, framesTo("C:\\code\\a.py", 4)), block(18 * mebibyte)})},
                     {trace.events()}));
        using Sizes = std::vector<std::int64_t>;
        QCOMPARE(sizesAt(run, 0), (Sizes{2 * mebibyte, 1024}));
        QCOMPARE(sizesAt(run, 2), (Sizes{2 * mebibyte, 1024, 20 * mebibyte}));
        QCOMPARE(sizesAt(run, 3), (Sizes{2 * mebibyte, 20 * mebibyte}));
        QCOMPARE(sizesAt(run, 5), (Sizes{20 * mebibyte, 2 * mebibyte}));
        const LineTimeline& timeline = *run.lines();
        QCOMPARE((Sizes{timeline.total.at(0), timeline.total.at(1), timeline.total.at(4)}),
                 (Sizes{1000, 0, 2 * mebibyte}));
        QCOMPARE(timeline.ceiling.highest().bytes, 22 * mebibyte);
        QCOMPARE(describe(timeline.lines.at(0).place), "a.py:4");
        QCOMPARE(describe(timeline.lines.at(1).place), "from before the trace");
        QCOMPARE(timeline.describe(4), "event 4 of 5, at 3.0 ms");
    }

    void aLoopThatRunsOutHasItsLineItsSourceAndItsDevice()
    {
        const std::string source = m_folder.write("loop.py", "for step in steps:\n    kept.append(x * 2)\n");
        const std::vector<Run> runs = readRunsOrSnapshot(m_folder.write("oom.bin", loopThatRunsOut(source)));
        QCOMPARE(runs.size(), 2U);
        const Explanation explanation = explain(runs[0]);
        QCOMPARE(explanation.verdict.name, "per_step_growth");
        QCOMPARE(explanation.history.peak.steps, 40);
        QCOMPARE(explanation.history.peak.holders.at(0).bytesPerStep, mebibyte);
        QCOMPARE(explanation.history.peak.holders.at(0).place.source, "kept.append(x * 2)");
        QCOMPARE(sizesAt(runs[0], 4), (std::vector{2 * mebibyte, mebibyte, mebibyte}));
        QCOMPARE(runs[0].lines()->ceiling.at(21), 11 * mebibyte);

        const std::vector<LineTimeline::Mark>& marks = runs[0].lines()->marks;
        QCOMPARE((std::array{marks.at(0).first, marks.at(0).last, marks.at(1).first}),
                 (std::array{0, 80, 81}));
        QCOMPARE(describe(marks.at(1).traceback.at(1)), "loop.py:3");
        QCOMPARE(marks.at(1).traceback.at(1).source, "");
        QCOMPARE(runs[1].start()->deviceId, "cuda:1");
        QCOMPARE(explain(runs[1]).history.allocated, 512);
        QCOMPARE(explain(runs[1]).verdict.name, "peak_only");
    }

    void retentionNeedsSeveralBatches()
    {
        const Explanation kept = explain(firstRunOf(batches(8, true)));
        QCOMPARE(kept.verdict.name, "retention");
        VERIFY_CONTAINS(kept.summary.c_str(), "1 MiB a batch, most of all from train.py:5");
        QCOMPARE(explain(firstRunOf(batches(8, false))).verdict.name, "flat");
        QCOMPARE(explain(firstRunOf(batches(2, true))).verdict.name, "peak_only");
    }

    void anOomIsFragmentationOnlyIfTheHolesWouldHaveDone()
    {
        const std::string used = block(2 * mebibyte, framesTo("a.py", 1));
        const auto verdictOn = [&](std::int64_t wanted) {
            const std::string holed =
                segment(0, 100 * mebibyte, {block(48 * mebibyte), used, block(50 * mebibyte)});
            return explain(firstRunOf(snapshot({holed}, {Trace().add("oom", 0, wanted).events()})))
                .verdict.name;
        };
        QCOMPARE(verdictOn(70 * mebibyte), "fragmentation");
        QCOMPARE(verdictOn(99 * mebibyte), "high_peak");
    }

    void holdersAreThoseAtTheOomAndNotAfterTheStackHasUnwound()
    {
        Trace trace;
        trace.add("segment_alloc", 0, 12 * mebibyte).add("alloc", 0, 11 * mebibyte, framesTo("a.py", 1));
        trace.add("annotate", 0, 0).add("oom", 0, gibibyte, framesTo("a.py", 2)).free(0, 11 * mebibyte);
        const Explanation explanation =
            explain(firstRunOf(snapshot({segment(0, 12 * mebibyte, {})}, {trace.events()})));
        QCOMPARE(explanation.verdict.name, "high_peak");
        QCOMPARE(describe(*explanation.toEdit), "a.py:1");
        QCOMPARE(explanation.history.peak.bytes(), 11 * mebibyte);
        QCOMPARE(explanation.history.peakAllocated,
                 12 * mebibyte); // The last MiB is not worth splitting off.
        QCOMPARE(explanation.history.capacity->least, gibibyte + 12 * mebibyte);
        QVERIFY(explanation.history.holdersAtEnd.empty());
    }

    void anOomThatTheProgramGetsOverIsNoCauseForAVerdict()
    {
        const std::string convolution = framesTo("a.py", 1);
        Trace trace;
        trace.add("oom", 0, gibibyte, convolution).add("alloc", mebibyte, 512, convolution);
        const Explanation explanation = explain(firstRunOf(
            snapshot({segment(0, 2 * mebibyte, {block(mebibyte, convolution), block(512, convolution)})},
                     {trace.events()})));
        QCOMPARE(explanation.verdict.name, "peak_only");
        QCOMPARE(explanation.remedy, "");
    }

    void anOptimisersStepsCountOnEveryDevice()
    {
        QCOMPARE(explain(firstRunOf(batches(8, true, 1))).verdict.name, "retention");
    }

    void blocksWithoutPythonAreNamedFromTheirOtherFrames()
    {
        const auto madeIn = [](std::int64_t bytes, const std::string& function) {
            return block(bytes, list({frame("??", 0, "at::empty"), frame("??", 0, function),
                                      frame("??", 0, "torch::autograd::Engine::thread_main(int)")}));
        };
        const std::string blocks = segment(
            0, 2 * mebibyte,
            {madeIn(2048, "at::_ops::mm::call"), madeIn(512, "at::cuda::getCurrentCUDABlasHandle()")});
        const std::vector<Holder> holders = explain(firstRunOf(snapshot({blocks}, {}))).history.peak.holders;
        QCOMPARE(describe(holders.at(0).place), "the backward pass");
        QCOMPARE(describe(holders.at(1).place), "cuBLAS's workspace");
    }

    void aTraceWithGapsSaysSo()
    {
        const Run run =
            firstRunOf(snapshot({segment(0, mebibyte, {})}, {Trace().add("alloc", 0, 512).events()}));
        VERIFY_CONTAINS(explain(run).summary.c_str(), "The trace has gaps, with 1 event unmatched");
    }

    void whatIsNoSnapshotIsRefusedWithTheCause()
    {
        const std::string start = "\x80\x04";
        VERIFY_CONTAINS(refusalOf(start + "ccollections\nOrderedDict\n)R."),
                        "names the class or function collections.OrderedDict");
        VERIFY_CONTAINS(refusalOf(start + text("numpy") + text("dtype") + "\x93."), "numpy.dtype");
        VERIFY_CONTAINS(refusalOf(start + "}."), "no \"segments\"");
        VERIFY_CONTAINS(refusalOf("segments"), "protocol 2 to 5");
        VERIFY_CONTAINS(refusalOf(snapshot({}, {})), "no segments and no events");
        VERIFY_CONTAINS(refusalOf(snapshot({segment(0, -1, {})}, {})), "a segment needs \"total_size\"");
        VERIFY_CONTAINS(refusalOf(snapshot({segment(0, 512, {block(1024)})}, {})), "larger than the segment");
        VERIFY_CONTAINS(refusalOf(snapshot({}, std::vector(65, list({})))), "more than 64 devices");

        const std::string whole = batches(1, true);
        for (std::size_t length = 1; length < whole.size(); ++length)
            VERIFY_CONTAINS(refusalOf(whole.substr(0, length)), "cut off");
    }

    void inputPastALimitIsRefused()
    {
        // One segment of 100,000 blocks, named 50 times.
        const std::string recall = withOperand("j", 0);
        std::vector<std::string> blocks(100'000, withOperand("j", 1));
        blocks.front() = block(0) + withOperand("r", 1);
        std::vector<std::string> segments(50, recall);
        segments.front() = segment(0, 0, blocks) + withOperand("r", 0);
        VERIFY_CONTAINS(refusalOf(snapshot(segments, {})), "more than 4,000,000 events, segments");

        const std::filesystem::path huge = m_folder.write("huge.pickle", "\x80");
        resize_file(huge, gibibyte + 1);
        VERIFY_CONTAINS(messageOf<Error>([&] { readRunsOrSnapshot(huge); }), "1 GiB");
    }
};

static const bool registered = registerSuite<SnapshotTest>();

} // namespace astarscope::test

#include "snapshot_test.moc"
