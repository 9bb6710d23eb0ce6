#include "core/formats/map_file.h"
#include "core/formats/model_file.h"
#include "core/records/run_lines.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QDir>

#include <csignal>
#include <set>

namespace astarscope::test {
namespace {

using Files = std::map<std::string, std::string>;

Files filesIn(const Sandbox& folder)
{
    Files files;
    for (const QString& name : QDir(folder.path()).entryList(QDir::Files))
        files[name.toStdString()] = folder.read(name.toStdString());
    return files;
}

QStringList namesOf(const Files& files)
{
    QStringList names;
    for (const auto& [name, content] : files)
        names << name.c_str();
    return names;
}

/// What decides how the next run goes on.
QString stateOf(const Sandbox& folder)
{
    const bool hasCheckpoint = exists(folder / "last.safetensors");
    return QString("%1; %2 recorded, %3 saved")
        .arg(folder.fileNames().join(' '))
        .arg(progressOf(folder / "run.jsonl").lastEpoch)
        .arg(hasCheckpoint ? readCheckpoint(folder / "last.safetensors").epoch : 0);
}

} // namespace

/// Spoils each write, flush, rename and removal of a command in turn. A kill at each of them, and halfway
/// through each write, leaves every state that a kill at any moment can.
class FaultTest : public QObject {
    Q_OBJECT

    Sandbox m_data;
    Files m_afterOneEpoch;
    Files m_afterTwoEpochs;

    QString train(int epochs) const
    {
        return QString("train %1 --out . --encoder unet --device cpu --resume --epochs %2")
            .arg(m_data.path())
            .arg(epochs);
    }

    /// `check` sees the folder after each fault. `recover` follows, once for each state that it is left in.
    void strikeEverywhere(const Files& before, const QString& command,
                          const std::function<void(const Sandbox&, const Finished&)>& check,
                          const std::function<void(const Sandbox&)>& recover)
    {
        std::set<QString> states;
        int strikes = 0;
        for (const QString& kind : {QString("fail"), QString("full"), QString::number(SIGKILL)}) {
            for (int at = 1;; ++at, ++strikes) {
                const Sandbox folder;
                for (const auto& [name, content] : before)
                    folder.write(name, content);
                const Finished struck = runProgram(folder, command, {kind, at});
                if (!struck.wasStruck) {
                    QCOMPARE(struck.code, 0);
                    break;
                }
                const auto sayWhere = qScopeGuard([&] {
                    if (QTest::currentTestFailed())
                        qInfo() << "after fault" << kind << "at" << at << struck.err;
                });
                if (struck.code > 0) {
                    VERIFY_CONTAINS(struck.err, "No space left");
                    QCOMPARE(folder.fileNames().filter(".part"), QStringList());
                }
                check(folder, struck);
                if (states.insert(stateOf(folder)).second)
                    recover(folder);
                if (QTest::currentTestFailed())
                    return;
            }
        }
        QVERIFY(strikes >= 9);
        qInfo() << strikes << "faults left" << states.size() << "states";
    }

    void checkThatTrainingEndsAsIfUnbroken(const Sandbox& folder, int epochs, const Files& unbroken)
    {
        QCOMPARE(runProgram(folder, train(epochs)).code, 0);
        QCOMPARE(folder.fileNames(), namesOf(unbroken));
        QVERIFY(folder.read("last.safetensors") == unbroken.at("last.safetensors"));
        QVERIFY(folder.read("best.safetensors") == unbroken.at("best.safetensors"));
        const Run run = readRun(folder / "run.jsonl");
        QCOMPARE(std::ssize(run.epochs()), epochs);
        QCOMPARE(std::ssize(run.batches()), epochs);
        QCOMPARE(std::ssize(run.keptSearches()), epochs);
    }

private slots:
    void initTestCase()
    {
        for (int seed = 0; seed < 4; ++seed)
            writeMapImage(m_data / (std::to_string(seed) + ".png"),
                          generateMap(MapKind::Blocks, {8, 8}, seed));
        const Sandbox folder;
        QCOMPARE(runProgram(folder, train(1)).code, 0);
        m_afterOneEpoch = filesIn(folder);
        QCOMPARE(runProgram(folder, train(2)).code, 0);
        m_afterTwoEpochs = filesIn(folder);
    }

    void aNewTrainingCanAlwaysGoOn()
    {
        strikeEverywhere(
            {}, train(1),
            [](const Sandbox& folder, const Finished&) {
                QVERIFY(exists(folder / "last.safetensors") || !exists(folder / "best.safetensors"));
            },
            [&](const Sandbox& folder) { checkThatTrainingEndsAsIfUnbroken(folder, 1, m_afterOneEpoch); });
    }

    void aResumedTrainingLosesNoEpochAndNoModel()
    {
        const auto check = [&](const Sandbox& folder, const Finished&) {
            for (const char* name : {"best.safetensors", "last.safetensors"})
                QVERIFY2(folder.read(name) == m_afterOneEpoch.at(name) ||
                             folder.read(name) == m_afterTwoEpochs.at(name),
                         name);
            VERIFY_AT_MOST(readCheckpoint(folder / "last.safetensors").epoch,
                           readRun(folder / "run.jsonl").epochs().size());
        };
        strikeEverywhere(m_afterOneEpoch, train(2), check, [&](const Sandbox& folder) {
            checkThatTrainingEndsAsIfUnbroken(folder, 2, m_afterTwoEpochs);
        });
    }

    void aSearchKeepsEachEarlierFileUntilTheNewOneIsWhole()
    {
        const QString search =
            QString("search %1/0.png --device cpu --run run.jsonl --out a.npz --path a.csv --force")
                .arg(m_data.path());
        const Files before{
            {"a.csv", "earlier"}, {"a.npz", "earlier"}, {"run.jsonl", m_afterOneEpoch.at("run.jsonl")}};
        const Sandbox unbroken;
        QCOMPARE(runProgram(unbroken, search).code, 0);
        const auto check = [&](const Sandbox& folder, const Finished& struck) {
            Files files = filesIn(folder);
            for (const char* name : {"a.csv", "a.npz"})
                QVERIFY2(files[name] == unbroken.read(name) || (struck.code != 0 && files[name] == "earlier"),
                         name);
            if (files["run.jsonl"] != before.at("run.jsonl") &&
                files["run.jsonl.previous"] != before.at("run.jsonl"))
                QCOMPARE(readRun(folder / "run.jsonl").end().value().outcome, Outcome::Done);
        };
        strikeEverywhere(before, search, check, [&](const Sandbox& folder) {
            QCOMPARE(runProgram(folder, search).code, 0);
            QCOMPARE(folder.fileNames(), namesOf(before));
        });
    }

    void anExportKeepsTheEarlierFile()
    {
        for (const std::string name : {"a.csv", "a.svg"}) {
            const QString command = QString("export run.jsonl --force -o ") + name.c_str();
            const Files before{{name, "earlier"}, {"run.jsonl", m_afterOneEpoch.at("run.jsonl")}};
            strikeEverywhere(
                before, command,
                [&](const Sandbox& folder, const Finished&) { QCOMPARE(folder.read(name), "earlier"); },
                [&](const Sandbox& folder) {
                    QCOMPARE(runProgram(folder, command).code, 0);
                    QCOMPARE(folder.fileNames(), namesOf(before));
                });
        }
    }

    void aSchedulersSignalStopsAsCtrlCDoes()
    {
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            const auto before = std::signal(number, SIG_DFL); // The tests themselves may run under nohup.
            const Sandbox folder;
            const Finished stopped = runProgram(folder, train(1000), {QString::number(number), 6});
            std::signal(number, before);
            QCOMPARE(stopped.code, 130);
            QCOMPARE(readRun(folder / "run.jsonl").end().value().outcome, Outcome::Cancelled);
            QCOMPARE(folder.fileNames(), namesOf(m_afterOneEpoch));
        }
    }
};

static const bool registered = registerSuite<FaultTest>();

} // namespace astarscope::test

#include "fault_test.moc"
