#include "core/profiler/explanation.h"
#include "core/records/run_reader.h"
#include "core/storage/input_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/snapshot_samples.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/map/map_view.h"
#include "ui/memory/segment_map.h"
#include "ui/plot/views/step_plot.h"
#include "ui/runs/mark_list.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QTreeWidget>

#include <fstream>

namespace astarscope::test {
namespace {

QString rowOf(const QTreeWidget* table, int row)
{
    QStringList cells;
    for (int column = 0; row < table->topLevelItemCount() && column < table->columnCount(); ++column)
        cells << table->topLevelItem(row)->text(column).trimmed();
    return cells.join('|');
}

QString textsOf(const ui::StepPlot& plot)
{
    QStringList texts;
    for (const ui::TextBox& text : plot.chart().texts)
        texts << text.text;
    return texts.join('|');
}

QString firstLine(const WindowDriver& driver)
{
    return rowOf(driver.find<QTreeWidget>("lines"), 0);
}

void seek(WindowDriver& driver, std::int32_t position)
{
    driver.workbench().profiles.player().seek(position);
    QTest::qWait(1);
}

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

    Sandbox m_folder;
    const std::filesystem::path m_stored = sourcePath("tests/data/run-v1-profile.jsonl");

private slots:
    void theExampleComparesTwoProfilesUnderOneCursor()
    {
        WindowDriver driver;
        driver.click("Profile");
        VERIFY_CONTAINS(driver.label("profileWelcome"), "python -m astarscope profile");
        driver.click("Example");
        VERIFY_CONTAINS(driver.headline(0), "before | Grows each step");
        VERIFY_CONTAINS(driver.headline(1), "after | Flat");
        const QList<ui::StepPlot*> plots = driver.window.screenInFront().findChildren<ui::StepPlot*>();
        QVERIFY(plots.at(0)->isVisible() && plots.at(1)->isVisible());
        QTRY_VERIFY(!driver.find<QTreeWidget>("lines")->visibleRegion().isEmpty());
        QCOMPARE(plots[0]->chart().y.last, plots[1]->chart().y.last);
        VERIFY_CONTAINS(textsOf(*plots[0]), "unrolled_search.py:35");

        // A map of 40x60 floats for each step, and nothing once the search is sparse.
        seek(driver, 100);
        QCOMPARE(firstLine(driver).section('|', 1, 4), "938 KiB|+9.38 KiB||");
        QCOMPARE(driver.map(0)->scene()->step, 100);
        QCOMPARE(driver.map(1)->scene()->step, 100);
        turnWheel(plots[1], QRectF(plots[1]->rect()).center(), 2);
        QVERIFY(plots[0]->scales().xMax && plots[0]->scales() == plots[1]->scales());

        driver.choose("Batch", "Epoch 2, batch 2");
        VERIFY_CONTAINS(textsOf(*plots[1]), "Step of epoch 2, batch 2");
        driver.choose("Batch", "What each batch leaves");
        VERIFY_CONTAINS(driver.label("position"), "epoch 3, after its batches");
    }

    void aGrowingRunIsFollowedToItsOom()
    {
        const std::string whole = readFile(m_stored, 1 << 20);
        const std::size_t firstBatch = whole.find(R"({"type":"batch")");
        const std::size_t oom = whole.find(R"({"type":"oom")");
        const std::filesystem::path path = m_folder.write("live.jsonl", whole.substr(0, firstBatch));
        WindowDriver driver;
        driver.drop(path.c_str());
        QTRY_COMPARE(driver.workbench().mode.get(), ui::Mode::Profile);
        QTRY_VERIFY(textsOf(driver.window.screenInFront().stepPlot()).contains("No traced batch"));

        std::ofstream(path, std::ios::app) << whole.substr(firstBatch, oom - firstBatch);
        QTRY_COMPARE(firstLine(driver), "loop.py:7|180 KiB|+4 KiB|state = (state * weight).tanh()");
        std::ofstream(path, std::ios::app) << whole.substr(oom);
        QTRY_COMPARE(driver.label("position"), "step 61 of 61");
        VERIFY_CONTAINS(driver.headline(0), "live | Out of memory");
        VERIFY_CONTAINS(driver.label("verdict"), explain(readRun(m_stored)).summary.c_str());
        VERIFY_CONTAINS(driver.label("fix"), "Change loop.py:7");
        VERIFY_CONTAINS(driver.find<ui::MarkList>()->findChild<QPlainTextEdit*>()->toPlainText(),
                        "At loop.py:7, in train: state =");
        QCOMPARE(driver.label("deviceBadge"), "Recorded on cpu, host memory");
    }

    void aSnapshotShowsItsDevicesSegmentsAndMarksAsPlainText()
    {
        const std::string source = m_folder.write("<i>loop.py", "for step in steps:\n    =keep('<b>x')\n");
        WindowDriver driver;
        driver.drop(m_folder.write("oom.pickle", pickled::loopThatRunsOut(source)).c_str());
        QTRY_COMPARE(firstLine(driver), "<i>loop.py:2|40 MiB|+1 MiB|=keep('<b>x')");
        VERIFY_CONTAINS(driver.find<QTreeWidget>("lines")->topLevelItem(0)->toolTip(0), "&lt;i&gt;loop.py");
        QCOMPARE(driver.find<QLabel>("verdict")->textFormat(), Qt::PlainText);
        VERIFY_CONTAINS(driver.headline(0), "oom, cuda:0 | Out of memory");
        driver.choose("Device on show", "cuda:1: Peak only");
        QTRY_COMPARE(firstLine(driver).section('|', 0, 1), "<i>loop.py:9|512 B");
        QCOMPARE(driver.session().lastPosition(), 0);
        driver.choose("Device on show", "cuda:0: Grows each step");
        QTRY_COMPARE(driver.session().cursor(), 81);

        auto* const marks = driver.find<ui::MarkList>()->findChild<QTreeWidget*>();
        QCOMPARE(rowOf(marks, 0), "Event 0|<b>forward</b>");
        seek(driver, 20);
        const auto* const segments = driver.find<ui::SegmentMap>();
        QTRY_VERIFY(driver.find<QWidget>("At the cursor dock")->height() >
                    driver.find<QWidget>("Events dock")->height());
        QCOMPARE(segments->describeAt({2, 9.0 + segments->fontMetrics().height()}),
                 "1 MiB of <i>loop.py:2 in segment 0 (10 MiB)");
        QTest::mouseClick(marks->viewport(), Qt::LeftButton, {},
                          marks->visualItemRect(marks->topLevelItem(1)).center());
        QCOMPARE(driver.session().cursor(), 81);

        const std::filesystem::path table = std::filesystem::path(source).replace_filename("lines.csv");
        QVERIFY(driver.exportTo(table.c_str()));
        VERIFY_CONTAINS(readFile(table, 1 << 20).c_str(),
                        "<i>loop.py\",2,\"'=keep('<b>x')\",event,1,\"cuda:0\",GPU memory");

        driver.drop(m_folder.write("cut.pickle", "\x80\x04}(").c_str());
        QTRY_VERIFY(driver.error().contains("cut off"));
        QCOMPARE(driver.session().entries().size(), 1U);
    }

    void anotherProfileOpensBesideTheOneOnShow()
    {
        WindowDriver driver;
        driver.drop(m_stored.c_str());
        QTRY_COMPARE(driver.label("position"), "step 61 of 61");
        driver.click("Compare With…");
        QVERIFY(driver.chooseFile(sourcePath("resources/profiles/after.jsonl").c_str()));
        QTRY_VERIFY(driver.session().entries().size() == 2 && driver.session().runs().back()->lines());
        QTRY_VERIFY(driver.headline(1).contains("after | Flat"));
        VERIFY_CONTAINS(driver.headline(0), "Out of memory");
    }
};

static const bool registered = registerSuite<ProfileTest>();

} // namespace astarscope::test

#include "profile_test.moc"
