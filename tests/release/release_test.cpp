#include "core/formats/model_file.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace astarscope::test {
namespace {

/// At a path such as "devices/0/name".
QJsonValue valueAt(QJsonValue value, const QString& path)
{
    for (const QString& key : path.split('/'))
        value = value.isArray() ? value[key.toInt()] : value[key];
    return value;
}

double distanceBetween(const Model& a, const Model& b)
{
    double sum = 0;
    for (std::size_t index = 0; index < a.parameters.size(); ++index)
        sum += std::pow(a.parameters[index] - b.parameters.at(index), 2);
    return std::sqrt(sum);
}

} // namespace

/// Holds the program to what release 0.1 accepted, printed and stored.
class ReleaseTest : public QObject {
    Q_OBJECT

    std::filesystem::path m_stored = sourcePath("tests/data/release-0.1");
    Sandbox m_folder;
    QJsonDocument m_commands;

private slots:
    void initTestCase()
    {
        copy(m_stored, m_folder / ".", std::filesystem::copy_options::recursive);
        m_commands = QJsonDocument::fromJson(QByteArray::fromStdString(m_folder.read("commands.json")));
        QCOMPARE(m_commands["flags"].toObject().size(), 8);
    }

    void everyFlagAndChoiceRemains()
    {
        const QJsonObject flags = m_commands["flags"].toObject();
        for (const QString& command : flags.keys()) {
            const QStringList help = runProgram(m_folder, command + " --help").out.split('\n');
            for (const QJsonValue entry : flags[command].toArray()) {
                const QString flag = entry.toString().section(' ', 0, 0);
                const QStringList lines =
                    help.filter(QRegularExpression("^ {2,10}(\\S+, *)?" + flag + "([ ,]|$)"));
                QVERIFY2(lines.size() == 1, qPrintable(command + " " + flag));
                const QStringList offered = lines.front().section('{', 1).section('}', 0, 0).split(',');
                for (const QString& choice : entry.toString().section(' ', 1).split(',', Qt::SkipEmptyParts))
                    QVERIFY2(offered.contains(choice), qPrintable(flag + " " + choice));
            }
        }
    }

    void everyKeyAndColumnRemains_data()
    {
        QTest::addColumn<QJsonValue>("released");
        for (const QJsonValue run : m_commands["runs"].toArray())
            QTest::newRow(qPrintable(run["arguments"].toString())) << run;
    }

    void everyKeyAndColumnRemains()
    {
        QFETCH(const QJsonValue, released);
        const Finished now = runProgram(m_folder, released["arguments"].toString() + " --json");
        QVERIFY2(now.code == released["exit"].toInt(), qPrintable(now.err));
        const QJsonValue result = QJsonDocument::fromJson(now.out.toUtf8()).object();

        const std::map<QString, QJsonValue::Type> types{
            {"array", QJsonValue::Array},   {"boolean", QJsonValue::Bool}, {"null", QJsonValue::Null},
            {"number", QJsonValue::Double}, {"text", QJsonValue::String},
        };
        for (const auto& [name, type] : types) {
            for (const QString& key : released["keys"][name].toString().split(' ', Qt::SkipEmptyParts))
                QVERIFY2(valueAt(result, key).type() == type, qPrintable(key));
        }
        for (const QString& key : released["values"].toObject().keys())
            QCOMPARE(result[key], released["values"][key]);
        if (released["csv"].isString()) {
            const std::string columns = released["columns"].toString().toStdString();
            QCOMPARE(m_folder.read(released["csv"].toString().toStdString()).substr(0, columns.size()),
                     columns);
        }
    }

    /// The commands above took each stored training on by one epoch.
    void resumedTrainingsReachTheReleasedWeights()
    {
        for (const std::string name : {"cnn", "unet"}) {
            const Model before = readModel(m_stored / name / "last.safetensors");
            const Model wanted = readModel(m_stored / (name + "-epoch-3.safetensors"));
            const Checkpoint reached = readCheckpoint(m_folder / name / "last.safetensors");
            QCOMPARE(reached.epoch, 3);
            // Other processors round differently.
            VERIFY_AT_MOST(distanceBetween(reached.model, wanted), 0.02 * distanceBetween(before, wanted));

            const Run earlier = readRun(m_stored / name / "run.jsonl");
            const Run resumed = readRun(m_folder / name / "run.jsonl");
            QCOMPARE(resumed.epochs().size(), 3);
            QCOMPARE(resumed.epochs()[1].loss, earlier.epochs()[1].loss);
            QCOMPARE(resumed.keptSearches().size(), earlier.keptSearches().size() + 1);
        }
    }
};

static const bool registered = registerSuite<ReleaseTest>();

} // namespace astarscope::test

#include "release_test.moc"
