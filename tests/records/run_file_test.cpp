#include "core/device/devices.h"
#include "core/memory/size_rules.h"
#include "core/profiler/explanation.h"
#include "core/profiler/run_csv.h"
#include "core/profiler/training_verdict.h"
#include "core/records/record_json.h"
#include "core/records/run_reader.h"
#include "core/records/run_writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <fstream>

namespace astarscope::test {
namespace {

std::string linesOf(const std::vector<Record>& records)
{
    std::string text;
    for (const Record& record : records)
        text += toJson(record).oneLine() + '\n';
    return text;
}

RecordedJob smallRun(const std::string& mapName = "small")
{
    SearchJob job{.search = searchFromText({"S.#?.", "..#.G", "....."})};
    job.search.mapName = mapName;
    job.search.options = {.engine = Engine::Dense,
                          .moves = Moves::Octile,
                          .gRatio = 0.3,
                          .maxSteps = 14,
                          .horizon = Horizon::Limit};
    job.search.loss = Loss::L1;
    job.search.cost.assign(15, 0.1F);
    return record(job, *openCpu(), 8 * mebibyte);
}

} // namespace

class RunFileTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Run read(std::string_view text) { return readRun(m_folder.write("run.jsonl", text)); }

    QString errorAfterReplacing(const char* from, const char* to)
    {
        QByteArray text = linesOf(smallRun().records).c_str();
        return messageOf<InputError>([&] { read(text.replace(from, to).toStdString()); });
    }

private slots:
    void everyRecordReadsBackAsItWasWritten()
    {
        for (const RecordedJob& job :
             {smallRun("a \"quoted\"\nnäme"),
              record(roomsJob({120, 80}, Engine::Dense), *openCpu(), 2 * mebibyte)}) {
            RunWriter(m_folder / "run.jsonl").append(job.records);
            std::vector<Record> records;
            RunReader(m_folder / "run.jsonl").readSome([&](Record record) {
                records.push_back(std::move(record));
            });
            QCOMPARE(linesOf(records), linesOf(job.records));

            const Run run = readRun(m_folder / "run.jsonl");
            QCOMPARE(run.memory().statsAt(Run::cleanupPosition), job.result.memory);
            QVERIFY(run.search()->start().map == job.run.search()->start().map);
            QCOMPARE(run.search()->start().cost, job.run.search()->start().cost);
            QCOMPARE(run.search()->trace().relaxed, job.result.trace.relaxed);
        }
    }

    void opensTheFilesOfVersion1()
    {
        const Run found = readRun(sourcePath("tests/data/run-v1-found.jsonl"));
        QCOMPARE(found.search()->status(), SearchStatus::Found);
        QCOMPARE(found.search()->pathAt(found.lastPosition()).size(), 12U);
        QCOMPARE(found.search()->start().cost.size(), 12U * 8);
        QCOMPARE(found.stampAt(found.lastPosition()).phase, Phase::Backward);

        const Run exhausted = readRun(sourcePath("tests/data/run-v1-oom.jsonl"));
        QCOMPARE(exhausted.oom().value().report.stamp.step, 11);
        QCOMPARE(exhausted.memory().sampleAt(exhausted.lastPosition()).allocated,
                 exhausted.oom()->report.allocated);
        QCOMPARE(exhausted.end().value().outcome, Outcome::OutOfMemory);

        const Run training = readRun(sourcePath("tests/data/run-v1-training.jsonl"));
        QCOMPARE(training.epochs().size(), 2U);
        QCOMPARE(training.batches().size(), 4U);
        QCOMPARE(training.keptSearches().size(), 2U);
        QCOMPARE(training.epochs().back().allocated, 6'266'880);
        QVERIFY(training.keptSearches().back()->memory().sampleAt(1).allocated >
                training.epochs().back().allocated);
    }

    void opensWhatThePythonRecorderWrote()
    {
        const Run run = readRun(sourcePath("tests/data/run-v1-pytorch.jsonl"));
        QCOMPARE(run.epochs().size(), 3U);
        QCOMPARE(run.batches().size(), 9U);
        QCOMPARE(run.keptSearches().size(), 4U);
        QCOMPARE(run.keptSearches().back()->search()->status(), SearchStatus::Found);
        QCOMPARE(run.keptSearches().back()->search()->start().cost.size(), 24U * 16);
        QCOMPARE(run.oom().value().splitInto, 4);
        QVERIFY(run.oom()->report.topOwners().empty());
        VERIFY_CONTAINS(explain(run).summary.c_str(), "from large maps or batches. Chunks of 4 fit.");
    }

    void aFileCutAnywhereOpensUpToItsLastWholeRecord()
    {
        const std::string text = linesOf(smallRun().records);
        for (std::size_t length = text.find('\n'); length < text.size(); length += 7) {
            std::int64_t records = 0;
            RunReader(m_folder.write("run.jsonl", text.substr(0, length))).readSome([&](const Record&) {
                ++records;
            });
            QCOMPARE(records, std::count(text.begin(), text.begin() + length + 1, '\n'));
        }
        QVERIFY(!read(text.substr(0, text.size() - 9) + std::string(100, '\0')).end());
    }

    void followsAFileAsItGrows()
    {
        const RecordedJob job = smallRun();
        const std::string text = linesOf(job.records);
        std::ofstream file(m_folder / "growing.jsonl");
        RunReader reader(m_folder / "growing.jsonl");
        Run run;
        for (const char letter : text) {
            QVERIFY(!run.end() || letter == '\n');
            file << letter << std::flush;
            reader.readSome([&](Record record) { run.append(std::move(record)); });
        }
        QCOMPARE(run.memory().statsAt(Run::cleanupPosition), job.result.memory);
    }

    void toleratesEditorsAndLaterAdditions()
    {
        const RecordedJob job = smallRun();
        QByteArray text = linesOf(job.records).c_str();
        text.replace("\"type\":\"search_end\"", "\"type\":\"weather\"}\n\n{\"new\":1,\"type\":\"search_end\"")
            .replace("\n", "\r\n");
        const Run run = read("\xef\xbb\xbf" + text.toStdString());
        QCOMPARE(run.search()->status(), job.result.status);
        QVERIFY(run.end());
    }

    void refusesWhatItCannotTrust()
    {
        VERIFY_CONTAINS(errorAfterReplacing("\"version\":1", "\"version\":2"),
                        "astarscope-run version 2, from a newer AstarScope");
        VERIFY_CONTAINS(errorAfterReplacing("astarscope-run", "other"), "not a run file");
        VERIFY_CONTAINS(errorAfterReplacing("\"g_ratio\"", "g_ratio"), "line 2: this is not a JSON object");
        VERIFY_CONTAINS(errorAfterReplacing("\"goal\":", "\"aim\":"), "\"goal\" is missing");
        VERIFY_CONTAINS(errorAfterReplacing("\"width\":5", "\"width\":6"), "\"map\" cannot be");
        VERIFY_CONTAINS(errorAfterReplacing("\"width\":5", "\"width\":2000000000"), "past the limit");
        VERIFY_CONTAINS(errorAfterReplacing("\"order\":[0", "\"order\":[99"), "not open");
        VERIFY_CONTAINS(errorAfterReplacing("\"segment_alloc\"", "\"empty_cache\""),
                        "segment that is not held");
        VERIFY_CONTAINS(errorAfterReplacing("\"steps\":", "\"steps\":100"), "no backward step 100");
        VERIFY_CONTAINS(messageOf<InputError>([&] { read(""); }), "no whole record");
    }

    void theTimelineKnowsEveryPastState()
    {
        const std::unique_ptr<Device> cpu = openCpu();
        CachingAllocator allocator(*cpu, gibibyte);
        allocator.startJournal();
        MemoryTimeline timeline;
        std::vector<MemoryStats> past;
        std::deque<Allocation> held;
        for (int position = 0; position < 3000; ++position) {
            held.push_back(
                allocator.allocate(1 + position * 7919 % 90'000, static_cast<Owner>(position % 3)));
            for (; std::ssize(held) > position % 50; held.pop_front())
                allocator.deallocate(held.front());
            for (const MemoryChange& change : allocator.takeChanges())
                timeline.append(position, change);
            past.push_back(allocator.stats());
        }
        for (int position = 0; position < 3000; position += 7) {
            QCOMPARE(timeline.statsAt(position), past[position]);
            OwnerBytes laidOut;
            for (const SegmentLayout& segment : timeline.layoutAt(position)) {
                for (const BlockLayout& block : segment.blocks)
                    laidOut[block.owner] += block.bytes;
            }
            QCOMPARE(laidOut, past[position].byOwner);
        }
        QVERIFY(timeline.sampleAt(50).peakAllocated > timeline.sampleAt(49).allocated);
        QCOMPARE(timeline.sampleAt(50).allocated, 0);
    }

    void theCsvHasExactBytesAndNoFormulas()
    {
        const RecordedJob job = smallRun("=SUM(\"A1\"),x");
        writeStepsCsv(m_folder / "steps.csv", std::array{&job.run});
        const QStringList rows =
            QString::fromStdString(m_folder.read("steps.csv")).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(rows.size(), 2 * job.result.trace.steps() + 2);
        QVERIFY(rows[0].startsWith("step,allocated_bytes,reserved_bytes,"));
        QVERIFY(
            rows[3].startsWith(QString("2,%1,2097152,").arg(job.run.memory().sampleAt(0).allocated + 1024)));
        VERIFY_CONTAINS(rows.back(), ",backward,,1,dense,host memory,\"'=SUM(\"\"A1\"\"),x\"");
    }
};

static const bool registered = registerSuite<RunFileTest>();

} // namespace astarscope::test

#include "run_file_test.moc"
