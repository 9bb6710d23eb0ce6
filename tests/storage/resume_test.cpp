#include "core/formats/training_folder.h"
#include "core/records/run_lines.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <fstream>
#include <set>

namespace astarscope::test {

class ResumeTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    static QString train(int epochs)
    {
        return QString("train data --out run --encoder unet --device cpu --resume --epochs %1 ").arg(epochs);
    }
    Finished run(const QString& arguments) { return runProgram(m_folder, arguments); }
    QByteArrayList recordedLines() const
    {
        return QByteArray::fromStdString(m_folder.read("run/run.jsonl")).split('\n');
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(run("generate blocks --size 8x8 --count 4 --out data").code, 0);
        QCOMPARE(run(train(2) + "--budget 64MiB").code, 0);
        rename(m_folder / "run", m_folder / "trained");
    }

    void init()
    {
        remove_all(m_folder / "run");
        copy(m_folder / "trained", m_folder / "run");
    }

    void eachEpochKeepsItsOwnBudget()
    {
        QCOMPARE(run(train(3) + "--budget 32MiB").code, 0);
        QCOMPARE(run(train(4) + "--budget 48MiB").code, 0);
        QCOMPARE(run("export run/run.jsonl -o epochs.csv").code, 0);
        const QStringList rows = QString::fromStdString(m_folder.read("epochs.csv")).split('\n');
        const Run resumed = readRun(m_folder / "run/run.jsonl");
        for (const auto& [epoch, budget] : std::map<int, int>{{1, 64}, {2, 64}, {3, 32}, {4, 48}}) {
            QCOMPARE(rows.at(epoch).section(',', 4, 4).toInt(), budget << 20);
            QCOMPARE(resumed.keptSearches().at(epoch - 1)->start()->budget, budget << 20);
        }
    }

    void refusesToStartAfreshOverAnEarlierRun()
    {
        remove(m_folder / "run/last.safetensors");
        VERIFY_CONTAINS(run(train(3)).err, "cannot go on without its last.safetensors");
        QVERIFY(m_folder.read("run/best.safetensors") == m_folder.read("trained/best.safetensors"));
        remove(m_folder / "run/best.safetensors");
        QCOMPARE(run(train(3)).code, 2);
        QVERIFY(m_folder.read("run/run.jsonl") == m_folder.read("trained/run.jsonl"));
    }

    void aWrongDigitCostsOnlyItsOwnLine_data()
    {
        QTest::addColumn<QByteArray>("sound");
        QTest::addColumn<QByteArray>("spoilt");
        QTest::addColumn<int>("epochsKept");
        QTest::newRow("budget") << QByteArray("\"budget_bytes\":") << QByteArray("\"budget_bytes\":999999999")
                                << 3;
        QTest::newRow("epoch") << QByteArray("\"epoch\",\"epoch\":1") << QByteArray("\"epoch\",\"epoch\":2")
                               << 2;
    }

    void aWrongDigitCostsOnlyItsOwnLine()
    {
        QFETCH(const QByteArray, sound);
        QFETCH(const QByteArray, spoilt);
        QByteArray text = recordedLines().join('\n');
        m_folder.write("run/run.jsonl",
                       text.replace(text.indexOf(sound), sound.size(), spoilt).toStdString());
        QCOMPARE(run(train(3)).code, 0);
        const Run resumed = readRun(m_folder / "run/run.jsonl");
        QTEST(static_cast<int>(resumed.epochs().size()), "epochsKept");
        QCOMPARE(resumed.batches().size(), 3);
        QCOMPARE(resumed.epochs().rbegin()[1].loss,
                 readRun(m_folder / "trained/run.jsonl").epochs().back().loss);
    }

    void aSearchDoesNotReplaceATrainingsEpochs()
    {
        VERIFY_CONTAINS(run("search data/blocks_0000.png --run run/run.jsonl").err,
                        "other than the run of a search");
        QVERIFY(m_folder.read("run/run.jsonl") == m_folder.read("trained/run.jsonl"));
    }

    void anOutputFolderAmongTheMapsIsNoSplit()
    {
        copy(m_folder / "data", m_folder / "beside");
        copy(m_folder / "trained", m_folder / "beside/training");
        QCOMPARE(run("train beside --out beside/training --encoder unet --resume --epochs 3").code, 0);
    }

    void aLinkToAFileThatIsNotThereYetStaysALink()
    {
        create_symlink(std::filesystem::path("run/linked.jsonl"), m_folder / "link.jsonl");
        QCOMPARE(run("search data/blocks_0000.png --run link.jsonl").code, 0);
        QVERIFY(is_symlink(m_folder / "link.jsonl"));
        QVERIFY(readRun(m_folder / "run/linked.jsonl").end());
    }

    void oneTrainingWritesAFolderAtATime()
    {
        TrainingFolder late(m_folder / "run");
        late.findCheckpoint(true);
        {
            TrainingFolder first(m_folder / "run");
            first.findCheckpoint(true);
            first.write({RunStart{}, TrainingStart{}});
            VERIFY_CONTAINS(run(train(3)).err, "another training is writing to run");
            VERIFY_CONTAINS(messageOf<FileError>([&] { late.write({RunStart{}}); }), "another job");
        }
        QCOMPARE(run(train(3)).code, 0);
        VERIFY_CONTAINS(messageOf<InputError>([&] { late.write({RunStart{}}); }), "meanwhile");
        QCOMPARE(readRun(late.runFile()).epochs().size(), 3U);
    }

    void aLineOfAnyTypeMayBeDamaged()
    {
        const QByteArrayList sound = recordedLines();
        std::set<std::string_view> types;
        for (int index = 0; index < sound.size() - 1; ++index) {
            const std::string type = headOf(sound[index].constData()).type;
            if (!types.insert(type).second)
                continue;
            for (const QByteArray& damaged : {sound[index].left(30), QByteArray(9, '\0'),
                                              QByteArray(sound[index]).replace("\":1,", "\":-1,")}) {
                QByteArrayList lines = sound;
                lines[index] = damaged;
                m_folder.write("run/run.jsonl", lines.join('\n').toStdString());
                remove(m_folder / "run/run.jsonl.previous");
                TrainingFolder folder(m_folder / "run");
                folder.findCheckpoint(true);
                Run resumed;
                folder.write({RunStart{}, TrainingStart{}},
                             [&](Record record) { resumed.append(std::move(record)); });
                QCOMPARE(resumed.epochs().size(), type == "epoch" ? 1U : 2U);
                QVERIFY(!resumed.keptSearches().empty());
            }
        }
    }

    void saysThatALineIsDamaged()
    {
        QByteArrayList lines = recordedLines();
        lines[2].chop(5);
        m_folder.write("run/run.jsonl", lines.join('\n').toStdString());
        const Finished resumed = run(train(3));
        QCOMPARE(resumed.code, 0);
        VERIFY_CONTAINS(resumed.err, "line 3 of");
        QCOMPARE(readRun(m_folder / "run/run.jsonl").epochs().size(), 3U);
    }

    void aLongHistoryTakesNoMemory()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the sanitizer's own memory would count");
#endif
        const std::int64_t usual = peakBytesOf(m_folder, train(2));
        QVERIFY(usual > 0);
        const QByteArrayList lines = recordedLines();
        const qsizetype detailEnd = lines.indexOf(R"({"type":"detail_end"})");
        const std::string detail = lines.mid(3, detailEnd - 2).join('\n').toStdString() + '\n';
        constexpr std::size_t historyBytes = 40 << 20;
        {
            std::ofstream file(m_folder / "run/run.jsonl");
            file << lines.first(3).join('\n').toStdString() << '\n';
            for (std::size_t bytes = 0; bytes < historyBytes; bytes += detail.size())
                file << detail;
            file << lines.mid(3).join('\n').toStdString();
        }
        const std::int64_t withHistory = peakBytesOf(m_folder, train(2));
        QVERIFY(withHistory > 0);
        QVERIFY(file_size(m_folder / "run/run.jsonl") > historyBytes);
        VERIFY_AT_MOST(withHistory - usual, 0.2 * historyBytes);
    }
};

static const bool registered = registerSuite<ResumeTest>();

} // namespace astarscope::test

#include "resume_test.moc"
