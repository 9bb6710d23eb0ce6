#include "core/formats/arrays/npz.h"
#include "core/formats/dataset_file.h"
#include "core/maps/shortest_path.h"
#include "tests/app/program.h"
#include "tests/support/suite.h"

namespace astarscope::test {

class OutputsTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    Finished run(const QString& arguments) const { return runProgram(m_folder, arguments); }

private slots:
    void initTestCase()
    {
        QCOMPARE(run("generate rooms --size 24x16 --count 12 --out m").code, 0);
        QCOMPARE(run("search m/rooms_0000.png --backward --run run.jsonl").code, 0);
        QCOMPARE(run("eval m --rows rows.csv").code, 0);
    }

    void replacesOnlyWhatItCouldHaveWritten_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("foreign");
        const auto add = [](const QString& command, const QString& file, const std::string& foreign) {
            QTest::newRow(qPrintable(command + " " + file))
                << command << file << QByteArray::fromStdString(foreign);
        };
        const NpyArray array({1, 1}, std::vector{1.0F});
        const std::string archive = encodeNpz({{"arr_0", array}, {"path", array}});
        const QString search = "search m/rooms_0000.png ";
        add(search + "--out", "a.npz", archive);
        add(search + "--path", "problems.csv", "map,start_x,start_y,goal_x,goal_y\n");
        add(search + "--path", "waypoints.csv", "x,y\n0,0\n9,9\n");
        add(search + "--run", "log.jsonl", "{\"loss\": 1}\n");
        add("eval m --rows", "b.csv", "problem,map,notes\n");
        add("eval m --problems", "b.npz", archive);
        add("dataset m -o", "c.npz", archive);
        const QString figure = "export run.jsonl --dpi 48 -o";
        add(figure, "map.png", m_folder.read("m/rooms_0000.png"));
        add(figure, "paper.pdf", "%PDF-1.4\n/Title (AstarScope figure)");
        add(figure, "drawing.svg", "<?xml version=\"1.0\"?><svg/>");
        add("export run.jsonl --width 40 -o", "film.gif", "GIF89a");
        add(figure, "grid.csv", "0,1\n1,0\n");
        add("export rows.csv -o", "notes.md", "| Planner | Mine |\n|---|---|\n\nMy notes.\n");
        add("export rows.csv -o", "paper.tex", "\\begin{tabular}{lr}\n\\end{tabular}\n");
    }

    void replacesOnlyWhatItCouldHaveWritten()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, file);
        QFETCH(const QByteArray, foreign);
        m_folder.write(file.toStdString(), foreign.toStdString());
        const Finished refused = run(command + " " + file);
        QCOMPARE(refused.code, 2);
        VERIFY_CONTAINS(refused.err, "--force");
        QCOMPARE(m_folder.read(file.toStdString()), foreign.toStdString());

        QCOMPARE(run(command + " " + file + " --force").code, 0);
        QCOMPARE(run(command + " " + file).err, "");
    }

    void generatingLosesNoMap()
    {
        const std::string first = m_folder.read("m/rooms_0000.png");
        QCOMPARE(run("generate rooms --size 24x16 --count 12 --out m").code, 0);
        VERIFY_CONTAINS(run("generate rooms --size 24x16 --count 20 --seed 1 --out m").err, "--force");
        QCOMPARE(m_folder.read("m/rooms_0000.png"), first);
        QVERIFY(!exists(m_folder / "m/rooms_0019.png"));

        QCOMPARE(run("generate terrain --size 6x6 --count 2 --out land").code, 0);
        QCOMPARE(run("generate terrain --size 6x6 --count 3 --out land").code, 0);
        QCOMPARE(run("generate terrain --size 6x6 --count 1 --out land").code, 2);
        QCOMPARE(run("generate terrain --size 6x6 --count 1 --seed 1 --out land --force").code, 0);
    }

    void aDataSetHasTheFoldersSplitsAndShortestPaths()
    {
        QCOMPARE(run("dataset m -o set.npz").code, 0);
        const Dataset folder = readDataset(m_folder / "m", std::nullopt);
        const Dataset archive = readDataset(m_folder / "set.npz", std::nullopt);
        for (const auto split : {&Dataset::train, &Dataset::validation, &Dataset::test})
            QVERIFY(std::ranges::equal(folder.*split, archive.*split, [](const Example& a, const Example& b) {
                return a.map == b.map && a.goal == b.goal;
            }));

        const Example& example = archive.train.front();
        const DistanceField field(example.map, example.goal, Moves::Moore);
        const NpyArray distances = readNpz(m_folder / "set.npz").at("arr_3");
        QCOMPARE(distances.shape(), (Shape{std::ssize(archive.train), 1, 16, 24}));
        for (std::int32_t cell = 0; cell < example.map.size.cells(); ++cell) {
            const double distance = field.distances()[cell];
            QCOMPARE(-distances[cell], std::isinf(distance) ? 2 * 24 * 16 : distance);
            if (distance > 0 && std::isfinite(distance))
                QCOMPARE(example.bestMoves[cell], field.directionFrom(example.map.size.pointAt(cell)));
        }

        QCOMPARE(run("generate maze --size 9x9 --out m").code, 0);
        VERIFY_CONTAINS(run("dataset m -o set.npz").err, "--resize");
        QCOMPARE(run("dataset m -o set.npz --resize 24x16 --json")["width"], 24);
    }
};

static const bool registered = registerSuite<OutputsTest>();

} // namespace astarscope::test

#include "outputs_test.moc"
