#include "core/base/text.h"
#include "core/formats/map_file.h"
#include "core/formats/rows_file.h"
#include "core/maps/generator.h"
#include "core/planners/comparison/comparison_report.h"
#include "tests/standin/standin.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/compare/planner_plot.h"
#include "ui/model/comparison/standings.h"

#include <QClipboard>
#include <QListWidget>
#include <QMenu>

namespace astarscope::test {
namespace {

constexpr auto header = "problem,map,start_x,start_y,goal_x,goal_y,planner,steps,coarse_nodes,length,"
                        "shortest_length,optimal,network_seconds,query_seconds\n";

std::string rowOf(int problem, const std::string& planner, int steps, double length, int coarseNodes = 0)
{
    return concat(problem, ",a.png,0,0,9,9,", csvField(planner), ",", steps, ",", coarseNodes, ",", length,
                  ",100,0,0,0.5\n");
}

bool waitForResult(WindowDriver& user)
{
    QTest::qWait(1);
    const bool hasEnded = QTest::qWaitFor([&] { return !user.workbench().isBusy(); }, 300'000);
    QTest::qWait(5);
    return hasEnded && user.workbench().comparison.result();
}

void clickRow(QTreeWidget* list, int row)
{
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualItemRect(list->topLevelItem(row)).topLeft() + QPoint(20, 6));
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;

    bool compare(WindowDriver& user) const
    {
        user.click("Compare");
        user.drop((m_folder / "maps").c_str());
        if (!QTest::qWaitFor([&] { return !user.workbench().comparison.choices().data.empty(); }, 60'000))
            return false;
        user.choose("Split", "All");
        user.click("Run");
        return waitForResult(user);
    }

    Comparison read(const std::string& text) const { return readRowsFile(m_folder.write("typed.csv", text)); }

private slots:
    void initTestCase()
    {
        create_directory(m_folder / "maps");
        for (int index = 0; index < 3; ++index)
            writeMapImage(m_folder / concat("maps/", index, ".png"),
                          generateMap(MapKind::Traps, {64, 40}, index));
    }

    void init() { standin::reset({.driverVersion = 0}); }

    void goesFromAFolderToTheWorstProblemsMaps()
    {
        WindowDriver user;
        QVERIFY(compare(user));
        const Comparison& result = *user.workbench().comparison.result();
        VERIFY_CONTAINS(user.label("compared"), "45 problems on 3 maps, moore moves");
        VERIFY_CONTAINS(
            user.headline(0),
            (withDecimals(100 * result.planners[0].scores[scores::stepsRatio].mean, 1) + "% of A*'s steps")
                .c_str());
        auto* const table = user.find<QTreeWidget>("planners");
        QCOMPARE(table->topLevelItemCount(), 6);
        user.click("Every weight");
        QCOMPARE(table->topLevelItemCount(), std::ssize(result.planners));

        // Each map is searched again, and takes the steps that were scored.
        auto* const worst = user.find<QTreeWidget>("worst");
        for (const int planner : {0, 1, 2, 6}) {
            clickRow(table, planner);
            clickRow(worst, 1);
            QVERIFY(waitForResult(user));
            const ui::ProblemPlace place = ui::worstProblems(result, planner, ui::WorstBy::Steps, 2).back();
            QCOMPARE(user.session().namedRuns()[1].name.toStdString(), result.planners[planner].name);
            QCOMPARE(user.search().steps(), result.planners[planner].answers[place.map][place.task].steps);
            QCOMPARE(worst->topLevelItem(1)->text(1).toStdString(), groupDigits(user.search().steps()));
            QCOMPARE(user.session().runs()[0]->forwardSteps(),
                     result.plain().answers[place.map][place.task].steps);
            for (const std::vector<Answer>& answers : result.planners[planner].answers)
                VERIFY_AT_MOST(std::ranges::max(answers, {}, &Answer::steps).steps,
                               worst->topLevelItem(0)->text(1).remove(',').toInt());
        }
        auto* const plot = user.find<ui::PlannerPlot>();
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->markOf(0).toPoint());
        QCOMPARE(user.workbench().comparison.planner(), 0);
        QVERIFY(countPixels(plot, light.ofRun(4)) > 0);
        QCOMPARE(user.error(), "");
    }

    void exportsItsFigureItsTablesAndRowsThatOpenAgain()
    {
        WindowDriver user;
        QVERIFY(compare(user));
        user.press(Qt::Key_E, Qt::ControlModifier);
        user.type("Name 1", "=Ours & co");
        user.click("Save…");
        QVERIFY(user.chooseFile((m_folder / "rows.csv").c_str()));
        QVERIFY(waitForResult(user));
        for (const char* name : {"table.tex", "table.md", "figure.svg"}) {
            QVERIFY(user.exportTo((m_folder / name).c_str()));
            QVERIFY(waitForResult(user));
        }
        VERIFY_CONTAINS(m_folder.read("table.tex").c_str(), "=Ours \\& co, untrained");
        VERIFY_CONTAINS(m_folder.read("table.md").c_str(), "| Weighted A\\*, 0.45");
        VERIFY_CONTAINS(m_folder.read("figure.svg").c_str(), "=Ours &amp; co");
        for (QAction* action : user.window.screenInFront().findChildren<QAction*>()) {
            if (action->text() == "&Markdown")
                action->trigger();
        }
        QCOMPARE(QGuiApplication::clipboard()->text().count('\n'), 2 + 6);

        const TextTable scored = tableOf(*user.workbench().comparison.result());
        WindowDriver reader;
        reader.drop((m_folder / "rows.csv").c_str());
        QVERIFY(waitForResult(reader));
        QVERIFY(tableOf(*reader.workbench().comparison.result()) == scored);
        auto* const worst = reader.find<QTreeWidget>("worst");
        reader.choose("Worst for", "Neural A*");
        reader.workbench().comparison.change(
            [](ui::CompareChoices& choices) { choices.moves = Moves::Four; });
        clickRow(worst, 0);
        QVERIFY(waitForResult(reader));
        VERIFY_CONTAINS(reader.error(), "choose the data that these rows came from");
        reader.type("Problems", (m_folder / "maps").c_str());
        clickRow(worst, 0);
        QVERIFY(waitForResult(reader));
        QCOMPARE(groupDigits(reader.search().steps()), worst->topLevelItem(0)->text(1).toStdString());
        QCOMPARE(reader.search().start().options.moves, Moves::Moore);
        QCOMPARE(reader.error(), "");
    }

    void stopAndBadInputLeaveTheLastResult()
    {
        WindowDriver user;
        QVERIFY(compare(user));
        const auto result = user.workbench().comparison.result();
        user.workbench().comparison.change([](ui::CompareChoices& choices) { choices.data.clear(); });
        user.click("Run with these choices");
        QTRY_VERIFY_WITH_TIMEOUT(user.workbench().comparison.percentDone(), 60'000);
        user.press(Qt::Key_Escape);
        QVERIFY(!user.workbench().isBusy());
        QTRY_VERIFY_WITH_TIMEOUT(!user.workbench().comparison.comparingTasks().hasAbandonedTasks(), 60'000);

        user.drop(m_folder.write("bad.safetensors", "no model").c_str());
        QTRY_VERIFY(user.error().contains("bad.safetensors"));
        user.type("Problems", (m_folder / "absent").c_str());
        user.click("Run");
        QTRY_VERIFY(user.error().contains("absent"));
        QCOMPARE(user.workbench().comparison.result(), result);
        QCOMPARE(user.find<QListWidget>("Models")->count(), 2);
    }

    void takesAScenarioAndAnyModelsAndRemembersThem()
    {
        m_folder.write("open.map", "type octile\nheight 3\nwidth 5\nmap\n.....\n.....\n.....\n");
        const auto scenario =
            m_folder.write("open.map.scen", "version 1\n0\topen.map\t5\t3\t0\t0\t4\t2\t4.82842712\n"
                                            "0\topen.map\t5\t3\t0\t0\t4\t0\t4\n");
        const QString file = (m_folder / "window.ini").c_str();
        ui::CompareChoices chosen;
        {
            WindowDriver user(file);
            user.drop(scenario.c_str());
            user.click("Remove the model");
            user.click("Remove the model");
            user.click("Run");
            QVERIFY(waitForResult(user));
            VERIFY_CONTAINS(user.headline(0), "A* | Done | 2 problems");
            user.drop(sourcePath("resources/guide.safetensors").c_str());
            QVERIFY(waitForResult(user));
            user.click("Run");
            QVERIFY(waitForResult(user));
            VERIFY_CONTAINS(user.error(), "guide: this model was trained for moore moves; with octile");
            chosen = user.workbench().comparison.choices();
            QVERIFY(user.window.close());
        }
        QVERIFY(WindowDriver(file).workbench().comparison.choices() == chosen);
    }

    void judgesAModelByTheWholeCurveWithItsCoarseNodes()
    {
        const auto standingOf = [&](int steps, double length, int coarseNodes) {
            return ui::headlineOfPlanner(read(header + rowOf(0, "m", steps, length, coarseNodes) +
                                              rowOf(0, "A*", 100, 100) + rowOf(0, "Best-first", 20, 140)),
                                         0)
                .outcome;
        };
        QCOMPARE(standingOf(60, 119, 0), "Ahead of weighted A*");
        QCOMPARE(standingOf(60, 121, 0), "Behind weighted A*");
        QCOMPARE(standingOf(60, 119, 10), "Behind weighted A*");
        QCOMPARE(standingOf(10, 150, 0), "No clear lead");
        QCOMPARE(standingOf(120, 100, 0), "Behind weighted A*");
    }

    void readsRowsAsASpreadsheetSavesThemOrSaysWhyNot()
    {
        const std::vector rows{rowOf(0, "m", 10, 101.5), rowOf(0, "A*", 100, 100), rowOf(1, "m", 30, 100),
                               rowOf(1, "A*", 100, 100)};
        const Comparison clean = read(header + joined(rows, ""));
        QCOMPARE(clean.planners[0].scores[scores::stepsRatio].mean, 0.2);
        QString sorted = QString::fromStdString(header + rows[3] + rows[1] + rows[2] + rows[0]);
        sorted.replace(',', ';').replace(".5", ",5").replace("\n", "\r\n");
        QVERIFY(tableOf(read("\xef\xbb\xbf" + sorted.toStdString())) == tableOf(clean));
        QVERIFY(tableOf(read(header + joined(rows, "").insert(1, ".0"))) == tableOf(clean));
        QCOMPARE(read(header + rowOf(0, "two\nlines", 10, 101) + rows[1]).planners[0].name, "two\nlines");

        for (const auto& [text, message] : std::vector<std::pair<std::string, const char*>>{
                 {"", "no rows"},
                 {rows[0], "one row for the planner A*"},
                 {rows[0] + rows[1] + rows[3], "problem 1 has no row for m"},
                 {joined(rows, "") + rows[2], "line 6 repeats a planner"},
                 {rows[0] + rowOf(0, "A*", 0, 100), "line 3: its steps"},
                 {rows[0] + rowOf(0, "A*", 9, NAN), "line 3: its length"},
                 {rows[0] + "0,b.png" + rows[1].substr(7), "different maps or ends"},
                 {rows[0] + "0.000" + rows[1].substr(1), "line 3: its problem"},
                 {rows[0] + rows[1].substr(0, 28), "line 3 has no"}})
            VERIFY_CONTAINS(messageOf<InputError>([&, typed = text] { read(header + typed); }), message);
    }

    void namesTheColumnThatRowsHaveLost()
    {
        for (const char* column : {"planner", "steps", "query_seconds"}) {
            const std::string text = QString::fromStdString(header).replace(column, "other").toStdString() +
                                     rowOf(0, "A*", 100, 100);
            QVERIFY(looksLikeRowsFile(m_folder.write("lacking.csv", text)));
            VERIFY_CONTAINS(messageOf<InputError>([&] { read(text); }), concat(" ", column).c_str());
        }
    }
};

static const bool registered = registerSuite<CompareTest>();

} // namespace astarscope::test

#include "compare_test.moc"
