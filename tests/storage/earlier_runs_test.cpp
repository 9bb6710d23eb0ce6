#include "core/records/run_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

constexpr const char* start = "{\"type\":\"run\",\"format\":\"astarscope-run\"}\n{\"type\":\"training\"}\n";

/// The seconds tell one run from another.
std::string epochs(int first, int last, int seconds)
{
    QString lines;
    for (int epoch = first; epoch <= last; ++epoch)
        lines += QString(R"({"type":"epoch","epoch":%1,"seconds":%2,"peak_allocated_bytes":0,)"
                         R"("allocated_bytes":0,"reserved_bytes":0})")
                     .arg(epoch)
                     .arg(seconds) +
                 '\n';
    return lines.toStdString();
}

std::string end(const std::string& outcome)
{
    return "{\"type\":\"end\",\"outcome\":\"" + outcome + "\"}\n";
}

void record(const Sandbox& folder, const std::string& lines, int afterEpoch = 0)
{
    RunFile file(folder / "a.jsonl", {afterEpoch});
    file.append(start);
    file.append(lines);
}

} // namespace

/// What becomes of the run that was at a run file's path.
class EarlierRunsTest : public QObject {
    Q_OBJECT

    const std::string m_earlier = start + epochs(1, 5, 10) + end("done");

private slots:
    void itComesBackAfterARunThatCameToNothing()
    {
        for (const std::string& lines : {end("failed"), end("cancelled"), std::string()}) {
            const Sandbox folder;
            folder.write("a.jsonl", m_earlier);
            record(folder, lines);
            QCOMPARE(folder.read("a.jsonl"), m_earlier);
            QCOMPARE(folder.fileNames(), QStringList{"a.jsonl"});
        }
    }

    void itWaitsUntilARunIsDoneOrHasComeAsFar()
    {
        for (const auto& [lines, files] :
             {std::pair{epochs(1, 4, 1) + end("failed"), 2}, std::pair{epochs(1, 9, 1), 2},
              std::pair{epochs(1, 5, 1) + end("cancelled"), 1},
              std::pair{epochs(1, 1, 1) + end("done"), 1}}) {
            const Sandbox folder;
            folder.write("a.jsonl", m_earlier);
            record(folder, lines);
            QCOMPARE(folder.read("a.jsonl"), start + lines);
            QCOMPARE(folder.fileNames().size(), files);
        }
    }

    void runsThatBreakOffDoNotPileUp()
    {
        const Sandbox folder;
        folder.write("a.jsonl", m_earlier);
        for (const int last : {1, 3, 2, 1, 2})
            record(folder, epochs(1, last, last));
        QCOMPARE(folder.fileNames().size(), 3);
        QCOMPARE(folder.read("a.jsonl.previous"), m_earlier);
        QCOMPARE(folder.read("a.jsonl.previous2"), start + epochs(1, 3, 3));

        folder.write("a.jsonl.previous7", m_earlier);
        folder.write("a.jsonl.previous.txt", "notes");
        record(folder, end("done"));
        QCOMPARE(folder.fileNames(), (QStringList{"a.jsonl", "a.jsonl.previous.txt"}));
    }

    void goingBackToAnOlderCheckpointKeepsTheLaterEpochs()
    {
        const Sandbox folder;
        folder.write("a.jsonl", m_earlier);
        record(folder, epochs(3, 3, 1) + end("cancelled"), 2);
        QCOMPARE(folder.read("a.jsonl"), start + epochs(1, 2, 10) + epochs(3, 3, 1) + end("cancelled"));
        QCOMPARE(folder.read("a.jsonl.previous"), m_earlier);
    }

    void theHistoryComesFromBesideThePathOnlyForTheSameRun()
    {
        for (const auto& [atPath, history] :
             {std::pair{epochs(1, 2, 10), epochs(1, 4, 10)}, std::pair{std::string(), epochs(1, 4, 10)},
              std::pair{epochs(1, 2, 7), epochs(1, 2, 7)}}) {
            const Sandbox folder;
            folder.write("a.jsonl", start + atPath);
            folder.write("a.jsonl.previous", m_earlier);
            record(folder, end("done"), 4);
            QCOMPARE(folder.read("a.jsonl"), start + history + end("done"));
        }
    }

    void anotherKindOfFileIsNotReplaced()
    {
        const Sandbox folder;
        VERIFY_CONTAINS(messageOf<InputError>([&] { RunFile(folder.write("model.pt", "weights")); }),
                        "will not be replaced");
        QCOMPARE(folder.read("model.pt"), "weights");
        RunFile(folder.write("run.log", m_earlier)).append(start + end("done"));
        QCOMPARE(folder.read("run.log"), start + end("done"));
    }
};

static const bool registered = registerSuite<EarlierRunsTest>();

} // namespace astarscope::test

#include "earlier_runs_test.moc"
