#include "core/formats/model_file.h"
#include "core/maps/terrain.h"
#include "core/records/run_reader.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

#include <QJsonArray>

namespace astarscope::test {

class PictureCommandsTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) { return runProgram(m_folder, arguments); }

private slots:
    void initTestCase()
    {
        QCOMPARE(run("generate terrain --size 10x8 --count 200 --out land").code, 0);
        QCOMPARE(run("generate terrain --size 6x6 --tile 2 --count 10 --out coarse").code, 0);
        QCOMPARE(run("generate traps --size 16x16 --count 5 --out traps").code, 0);
        create_directory(m_folder / "graded");
        m_folder.write("graded/a.csv", "0,50,0\n0,0,0\n100,-1,0\n");
        m_folder.write("graded/b.csv", "0,50,0\n0,0,0\n0,-1,100\n");
        m_folder.write("graded/c.csv", "0,50,0\n0,0,0\n100,-1,100\n");
        writeModel(m_folder / "guide.safetensors", Model({EncoderKind::Guide}, 1));
        writeModel(m_folder / "unet.safetensors", Model({EncoderKind::Unet, {4}}, 1));
        QCOMPARE(run("train land --out learned --epochs 10").code, 0);
    }

    void learnsCostsFromPathsAlone()
    {
        const Architecture model = readModel(m_folder / "learned/best.safetensors").architecture();
        QVERIFY(model.kind == EncoderKind::Tiles && model.input() == Input::Colours && model.isExact);
        const Finished scores = run("eval land --model learned/best.safetensors --rows rows.csv --json");
        VERIFY_AT_MOST(70, scores["opt"].toDouble());
        VERIFY_AT_MOST(1, scores["cost_ratio"].toDouble());
        VERIFY_AT_MOST(scores["cost_ratio"].toDouble(), 1.03);
        VERIFY_AT_MOST(1.1, scores["untrained"]["cost_ratio"].toDouble());
        QCOMPARE(scores["planners"][0]["g_ratio"], 1);
        VERIFY_CONTAINS(m_folder.read("rows.csv").c_str(), "query_seconds,cost,least_cost,chamfer\n");
    }

    void aUnetLearnsToo()
    {
        // With a lambda of 0.3 this seed gets stuck at paths that are over half as dear again.
        QCOMPARE(run("generate terrain --size 12x12 --tile 1 --count 2000 --out dots").code, 0);
        QCOMPARE(run("train dots --encoder unet --out dots-run --epochs 5 --seed 2").code, 0);
        const Finished scores = run("eval dots --model dots-run/last.safetensors --json");
        VERIFY_AT_MOST(scores["cost_ratio"].toDouble(), 1.1);
    }

    void trueCostsAreOnlyForScoring()
    {
        QString table = m_folder.read("land/problems.csv").c_str();
        copy(m_folder / "land", m_folder / "bare", std::filesystem::copy_options::recursive);
        m_folder.write("bare/problems.csv", table.replace("cost_map", "note").toStdString());
        QCOMPARE(run("train bare --input rgb --tile 4 --out bare-run --epochs 10").code, 0);
        QVERIFY(m_folder.read("bare-run/best.safetensors") == m_folder.read("learned/best.safetensors"));

        const Finished scores = run("eval bare --model bare-run/best.safetensors --json");
        VERIFY_AT_MOST(scores["chamfer"].toDouble(), scores["plain"]["chamfer"].toDouble() / 2);
        QVERIFY(scores["opt"].isUndefined() && scores["cost_ratio"].isUndefined());
    }

    void aRunFileKeepsThePictureAndItsLayers()
    {
        QCOMPARE(run("export learned/run.jsonl --plot all -o learned.png").code, 0);
        const Run training = readRun(m_folder / "learned/run.jsonl");
        QVERIFY(training.epochs().back().chamfer < training.epochs().front().chamfer);
        QCOMPARE(training.epochs().back().allocated, training.epochs().front().allocated);
        const SearchStart& search = training.keptSearches().back()->search()->start();
        QVERIFY(search.map == paintTerrain({10, 8}, 4, std::stoi(search.mapName.substr(8))));
        QVERIFY(search.cost.size() == 80 && search.cost != search.map.costs);
        QCOMPARE(search.demonstration.back(), 79);
    }

    void aBatchThatDoesNotFitIsSplit()
    {
        QCOMPARE(run("generate terrain --size 120x80 --count 10 --out wide").code, 0);
        const Finished tight = run("train wide --out tight --epochs 1 --budget 32MiB --json");
        QCOMPARE(tight["status"], "done");
        QVERIFY(tight["num_ooms"].toInt() > 0);
        QVERIFY(readRun(m_folder / "tight/run.jsonl").keptSearches().front()->oom());
    }

    void everyEncoderTrainsOnPictures_data()
    {
        QTest::addColumn<QString>("stated");
        QTest::newRow("--encoder cnn-down --input rgb+ --loss history")
            << "cnn-down inputs=4 widths=32 tile=2 const";
        QTest::newRow("--encoder unet --input m") << "widths=8,12,16,32,48,64 tile=2 exact\"";
        QTest::newRow("--encoder cnn --input m+") << "cnn inputs=2";
    }

    void everyEncoderTrainsOnPictures()
    {
        QFETCH(QString, stated);
        remove_all(m_folder / "each");
        const QString train =
            QString("train coarse --out each --schedule constant ") + QTest::currentDataTag();
        QCOMPARE(run(train + " --epochs 1").code, 0);
        QCOMPARE(run(train + " --epochs 2 --resume --json")["epochs"], 2);
        VERIFY_CONTAINS(m_folder.read("each/best.safetensors").substr(8, 200).c_str(), stated);
        QCOMPARE(run("search coarse/terrain_0000.png --model each/best.safetensors --json")["goal"],
                 (QJsonArray{5, 5}));
    }

    void aSearchGoesRoundGradedCells()
    {
        const QString search = "search graded/a.csv --start 0,0 --goal 2,0 --moves four --json";
        const Finished flat = run(search);
        QCOMPARE(flat["path_moves"], 2);
        VERIFY_CONTAINS(flat.err, "--graded-cost");
        QCOMPARE(run(search + " --graded-cost 2")["path_cost"], 3);
        QCOMPARE(run(search + " --graded-cost 10")["path_moves"], 4);
    }

    void badInputIsExplained_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("eval traps --model learned/best.safetensors")
            << "takes colour pictures (its input is rgb), but";
        QTest::newRow("search traps/traps_0000.png --model learned/best.safetensors")
            << "is an occupancy map";
        QTest::newRow("eval land --model unet.safetensors") << "takes occupancy maps (its input is m+), but";
        QTest::newRow("eval coarse --model learned/best.safetensors") << "4 pixels across a cell, but";
        QTest::newRow("train traps --input rgb --out no") << "is an occupancy map";
        QTest::newRow("train traps --encoder cnn-down --out no") << "2, 4, 8 or 16 pixels across a cell";
        QTest::newRow("train land --g-ratio 0.5 --out no") << "the path loss needs exact searches";
        QTest::newRow("train land --encoder guide --out no") << "is a picture";
        QTest::newRow("train graded --graded-cost 5 --encoder guide --out no")
            << "guide model knows only walls";
        QTest::newRow("eval graded --graded-cost 5 --model guide.safetensors")
            << "guide model knows only walls";
        QTest::newRow("search graded/a.csv --graded-cost 5 --model guide.safetensors") << "knows only walls";
        QTest::newRow("eval graded --graded-cost 5") << "have costs of their own";
        QTest::newRow("search graded/a.csv --graded-cost 5 --cost graded/b.csv") << "give one of them";
        QTest::newRow("generate maze --tile 2 --out no") << "--tile is for terrain";
    }

    void badInputIsExplained()
    {
        QFETCH(QString, cause);
        const Finished refused = run(QTest::currentDataTag());
        VERIFY_CONTAINS(refused.err, cause);
        QCOMPARE(refused.code, 2);
    }

    void paintingSparesAnotherTableOfProblems()
    {
        create_directory(m_folder / "mine");
        m_folder.write("mine/problems.csv", "map,start_x\n");
        VERIFY_CONTAINS(run("generate terrain --size 4x4 --out mine").err, "will not be replaced");
        QCOMPARE(m_folder.read("mine/problems.csv"), "map,start_x\n");
    }
};

static const bool registered = registerSuite<PictureCommandsTest>();

} // namespace astarscope::test

#include "picture_commands_test.moc"
