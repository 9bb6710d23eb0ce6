#include "core/formats/maps/reading_settings.h"
#include "core/formats/model_file.h"
#include "core/jobs/remedies.h"
#include "core/records/run_reader.h"
#include "core/search/search_settings.h"
#include "core/training/provenance.h"
#include "core/training/training_settings.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {
namespace {

/// A value that is allowed, and is not the default.
std::string unusualValueOf(const Setting& setting, const SettingValues& defaults)
{
    if (!setting.choices.empty())
        return defaults.contains(setting.key) && defaults.at(setting.key) == setting.choices.back()
                   ? setting.choices.front()
                   : setting.choices.back();
    return setting.kind == SettingKind::Real ? "0.125" : setting.kind == SettingKind::Size ? "7x5" : "7";
}

template <class Owner>
void checkThatEachSettingHasItsOwnMember(const SettingTable<Owner>& table)
{
    const SettingValues defaults = table.valuesOf({});
    for (const Setting& setting : table.settings()) {
        SettingValues wanted = defaults;
        wanted[setting.key] = unusualValueOf(setting, defaults);
        QVERIFY(wanted != defaults);
        QCOMPARE(table.valuesOf(table.with({{setting.key, wanted[setting.key]}})), wanted);
        QVERIFY2(setting.help.find("--") == std::string::npos, setting.key.c_str());
    }
}

} // namespace

class SettingsTest : public QObject {
    Q_OBJECT

    Dataset m_data{"one", {{"map", OccupancyMap({4, 3}, Cell::Free)}}};

    QString refusalOf(const Checkpoint& checkpoint, const SettingValues& chosen) const
    {
        return messageOf<InputError>(
            [&] { Provenance(settingsFor(chosen, m_data), m_data).check(checkpoint); });
    }

private slots:
    void valuesReachTheirMembersAndComeBack()
    {
        checkThatEachSettingHasItsOwnMember(searchSettings());
        checkThatEachSettingHasItsOwnMember(trainingSettings());
        checkThatEachSettingHasItsOwnMember(readingSettings());
        QCOMPARE(trainingSettings().with({{"lr", "3e-4"}}).rate, 0.0003);
        QCOMPARE(valuesOf({.rate = 0.00123456789}).at("lr"), "0.00123456789");
        QCOMPARE(trainingSettings().with({{"seed", "010"}}).seed, 10);
        QVERIFY(readingSettings().with({{"unknown", "free"}}).unknownIsFree);
    }

    void badValuesAreNamed_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("--lr 0") << "the learning rate must be a number above 0, not '0'";
        QTest::newRow("--lr inf") << "the learning rate must be a number above 0, not 'inf'";
        QTest::newRow("--g-ratio nan") << "the g-ratio must be a number from 0 to 1, not 'nan'";
        QTest::newRow("--tmax 1.5") << "the tmax must be a number above 0 and at most 1, not '1.5'";
        QTest::newRow("--batch-size 2.5")
            << "the batch size must be a whole number from 1 to 2,147,483,647, not '2.5'";
        QTest::newRow("--moves king") << "the moves must be one of moore,octile,four, not 'king'";
    }

    void badValuesAreNamed()
    {
        QFETCH(QString, cause);
        QCOMPARE(
            messageOf<InputError>([] { trainingSettings().with(valuesInFlags(QTest::currentDataTag())); }),
            cause);
    }

    void aRefusedResumeNamesJustWhatDiffers()
    {
        Checkpoint stored{Model({EncoderKind::Cnn, {32}}, 0)};
        Provenance(settingsFor({{"seed", "3"}}, m_data), m_data).stamp(stored);
        Checkpoint inWordsAlone = stored;
        inWordsAlone.settings.clear();
        for (const Checkpoint& checkpoint : {stored, inWordsAlone}) {
            QCOMPARE(refusalOf(checkpoint, {{"seed", "3"}, {"epochs", "9"}, {"engine", "dense"}}), "");
            QCOMPARE(refusalOf(checkpoint, {{"lr", "0.5"}}).section(": ", 1),
                     "lr was 0.001 and is now 0.5; seed was 3 and is now 0");
        }
        stored.settings.erase("g-ratio"); // As if it had been added since.
        QCOMPARE(refusalOf(stored, {{"seed", "3"}}), "");
    }

    void otherDataIsRefusedThoughItsCountsAgree()
    {
        Dataset data{"one", {{"map", searchFromText({"S.#.", "...G"}).map, {3, 1}}}};
        data.validation = data.train;
        Checkpoint stored{Model({EncoderKind::Cnn, {32}}, 0)};
        Provenance({}, data).stamp(stored);
        const auto refusalAfter = [&](const std::function<void(Dataset&)>& change) {
            Dataset changed = data;
            change(changed);
            return messageOf<InputError>([&] { Provenance({}, changed).check(stored); }).section(": ", 1);
        };
        QCOMPARE(refusalAfter([](Dataset& other) { other.train[0].name = "renamed"; }), "");
        QCOMPARE(refusalAfter([](Dataset& other) { std::ranges::reverse(other.train[0].map.cells); }),
                 "the training maps differ");
        QCOMPARE(refusalAfter([](Dataset& other) {
                     other.train[0].goal = {0, 1};
                 }),
                 "the goals, starts or targets on the training maps differ");
        QCOMPARE(refusalAfter([](Dataset& other) {
                     other.validation[0].map[{1, 0}] = Cell::Occupied;
                 }),
                 "the validation maps differ");
    }

    void storedSettingsAreData()
    {
        const SettingValues inRun =
            readRun(sourcePath("tests/data/release-0.1/unet/run.jsonl")).training()->settings;
        QCOMPARE(inRun.at("lr"), "0.01");
        QCOMPARE(inRun.at("engine"), "sparse");
        QCOMPARE(readCheckpoint(sourcePath("tests/data/checkpoint-v2.safetensors")).settings.at("optimiser"),
                 "rmsprop");
    }

    void trainingsGetTheRemedyThatFits()
    {
        OomReport report{.budget = 100};
        const auto best = [&](const SettingValues& settings) {
            return remediesForTraining(settings, report).front();
        };
        QCOMPARE(best({{"retain-graph", "true"}, {"engine", "dense"}}).kind, RemedyKind::DropGraphs);
        // The encoder ran out before a step was saved, so the other engine would not help.
        QCOMPARE(best({{"encoder", "cnn"}, {"engine", "dense"}}).changes.at("encoder"), "unet");
        QCOMPARE(best({{"encoder", "unet"}}).budget, 200);
        report.byOwner[Owner::SavedSteps] = 1;
        QCOMPARE(best({{"engine", "dense"}}).changes.at("engine"), "sparse");
    }
};

static const bool registered = registerSuite<SettingsTest>();

} // namespace astarscope::test

#include "settings_test.moc"
