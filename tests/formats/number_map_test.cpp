#include "core/formats/arrays/npz.h"
#include "core/formats/io/zip_archive.h"
#include "tests/formats/map_samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace astarscope::test {

using namespace std::string_literals;

/// Maps from NumPy files and from grids of numbers in text.
class NumberMapTest : public QObject {
    Q_OBJECT

private slots:
    void nonZeroIsFree()
    {
        QCOMPARE(cellsOf("a.csv", "0,1,255\n0.5,-0,1e-60\n"), "#../.#.");
        QCOMPARE(cellsOf("a.csv", "0,nan,1"), "#?.");
        QCOMPARE(cellsOf("a.csv", "0,0\n0,0"), "##/##");
        QCOMPARE(cellsOf("a.npy", npy(">i2", "(1, 2)", "\1\0\0\0"s)), ".#");
        QCOMPARE(cellsOf("a.npy", npy("|b1", "(1, 2)", "\0\1"s)), "#.");
    }

    void followsAConventionThatIsCertain_data()
    {
        QTest::addColumn<QByteArray>("grid");
        QTest::addColumn<QString>("cells");
        for (const auto& [grid, cells] :
             std::vector<std::pair<const char*, const char*>>{{"0,7,7", "#.."},
                                                              {"255,0", ".#"},
                                                              {"0,100", ".#"},
                                                              {"0,-1", ".?"},
                                                              {"-1,0,100,nan", "?.#?"},
                                                              {"-1,0,64,65,99", "?.~##"},
                                                              {"0,205,254", "#?."},
                                                              {"2,inf,2", ".#."},
                                                              {"0,inf,-inf", ".##"}})
            QTest::newRow(grid) << QByteArray(grid) << cells;
    }

    void followsAConventionThatIsCertain()
    {
        QFETCH(const QByteArray, grid);
        QFETCH(const QString, cells);
        const MapReading reading = readSample("a.csv", grid.toStdString());
        QCOMPARE(drawn(reading.map), cells);
        QCOMPARE(reading.warnings.size(), cells.contains('~') ? 1U : 0U); // That grades cost nothing.
    }

    void namesItsRuleWhereTheValuesLeaveDoubt()
    {
        for (const auto& [grid, cells, hint] :
             {std::array{"0,0.25,1", "#..", "--values occupancy"},
              std::array{"0,9,130,250", "#...", "--values grey"},
              std::array{"-1,0,1", ".#.", "negative values"}, std::array{"1,2,3", "...", "as a mask"},
              std::array{"0,1,inf", "#.#", "and infinity"},
              std::array{"0,0,0,12,100", "...~#", "as a ROS grid"},
              std::array{"0,0,0,100,255", "...#?", "as a ROS grid"},
              std::array{"0,30,40,100", ".~~#", "as a ROS grid"}}) {
            const MapReading reading = readSample("a.csv", grid);
            QCOMPARE(drawn(reading.map), cells);
            VERIFY_CONTAINS(warningsOf(reading), hint);
            VERIFY_CONTAINS(warningsOf(reading), "--values mask|ros|occupancy|free|grey|weights");
        }
        VERIFY_CONTAINS(warningsOf(readSample("a.csv", "1,4,inf")), "from --cost");
    }

    void readsValuesAsItIsTold()
    {
        using enum Values;
        for (const auto& [values, grid, cells] :
             {std::tuple{Mask, "0,100,-1", "#.."}, std::tuple{Ros, "0,1,70,101", ".~#?"},
              std::tuple{Occupancy, "0,0.19,0.5,0.65,1,-1", "..?##?"},
              std::tuple{Occupancy, "0,50,90,100", ".?##"}, std::tuple{Free, "0,0.3,0.5,0.9", "##?."},
              std::tuple{Grey, "0,89,90,205,206", "##??."}, std::tuple{Grey, "20,60", "#."},
              std::tuple{Weights, "0,3,-1,inf", "..##"}}) {
            const MapReading reading = readSample("a.csv", grid, {.values = values});
            QCOMPARE(drawn(reading.map), cells);
            QCOMPARE(reading.values, values);
            QCOMPARE(reading.warnings.size(), reading.map.count(Cell::Graded) > 0 ? 1U : 0U);
        }
        QCOMPARE(cellsOf("a.csv", "0,0.4,0.6,-1", {.threshold = 0.5, .values = Occupancy}), "..#?");
    }

    void infinityIsNeverFree()
    {
        for (const Values values : enumValues<Values>()) {
            for (int bits = 0; bits < 8; ++bits) {
                const MapOptions options{.invert = (bits & 1) != 0,
                                         .threshold = (bits & 2) != 0 ? std::optional(0.0) : std::nullopt,
                                         .unknownIsFree = (bits & 4) != 0,
                                         .values = values};
                QCOMPARE(cellsOf("a.csv", "inf,-inf,0,1", options).left(2), "##");
            }
        }
    }

    void aTableIsNoGrid()
    {
        for (const char* table :
             {"from,to,metres\n0,1,2.5\n1,2,4\n", ",x,y\n0,3,4\n1,5,6\n", "u v\n1 2\n2 3\n"})
            VERIFY_CONTAINS(errorOf("a.csv", table), "this is a table with the columns");
        QCOMPARE(cellsOf("a.csv", "u,v\n0,2\n2,3\n", {.values = Values::Mask}), "#./..");
        for (const char* grid : {"V1,V2\n0,2\n2,3\n", "A,B\n0,2\n2,3\n", "left,right\n0,1\n1,1\n"})
            QCOMPARE(cellsOf("a.csv", grid), "#./..");
        VERIFY_CONTAINS(warningsOf(readSample("a.csv", "0,5,2.5\n1,2,4\n")), "may be a list of edges");
    }

    void aThresholdIsAShareOfTheLargestValue()
    {
        QCOMPARE(cellsOf("a.csv", "0.1,0.69,0.7,0.8", {.threshold = 0.7}), "##..");
        QCOMPARE(cellsOf("a.csv", "1,127,128,255", {.threshold = 0.5}), "##..");
    }

    void readsFortranOrderAndCompressedArchives()
    {
        const std::string fortran = npy("|u1", "(2, 3)", "\1\0\1\1\0\1"s, true);
        QCOMPARE(cellsOf("a.npy", fortran), "..#/#..");
        QCOMPARE(cellsOf("A.NPZ", zip({{"arr_0.npy", fortran}})), "..#/#..");
    }

    void picksAMapFromAStack()
    {
        for (const char* shape : {"(2, 1, 3)", "(2, 1, 1, 3)", "(2, 1, 3, 1)"}) {
            const std::string stack = npy("|u1", shape, "\1\1\0\0\1\1"s);
            QCOMPARE(readSample("a.npy", stack).count, 2);
            QCOMPARE(cellsOf("a.npy", stack), "..#");
            QCOMPARE(cellsOf("a.npy", stack, {.index = 1}), "#..");
            VERIFY_CONTAINS(errorOf("a.npy", stack, {.index = 2}), "no map 2: it holds 2 maps");
        }
        QCOMPARE(cellsOf("a.npy", npy("|u1", "(2, 1, 3)", "\1\0\1\1\0\1"s, true), {.index = 1}), "#..");
        // An empty room among ROS grids is still one of them.
        QCOMPARE(cellsOf("a.npy", npy("|u1", "(2, 1, 2)", "\0\0\0\x64"s)), "..");
    }

    void picksAnArrayFromAnArchive()
    {
        const std::string archive = zip({{"cost.npy", npy("|u1", "(1, 2)", "\1\0"s)},
                                         {"grid.npy", npy("|u1", "(1, 2)", "\0\1"s)},
                                         {"name.npy", npy("<U1", "()", "a\0\0\0"s)},
                                         {"start.npy", npy("|u1", "(2,)", "\0\1"s)}});
        const MapReading reading = readSample("a.npz", archive);
        QCOMPARE(drawn(reading.map), "#.");
        QCOMPARE(reading.arrays, (std::vector{"cost"s, "grid"s}));
        VERIFY_CONTAINS(warningsOf(reading), "grid was read; --array picks another");
        QCOMPARE(cellsOf("a.npz", archive, {.array = "cost"}), ".#");
        VERIFY_CONTAINS(errorOf("a.npz", archive, {.array = "walls"}), "only cost, grid, name, start");
        VERIFY_CONTAINS(errorOf("a.npz", archive, {.array = "start"}), "shape (2,) holds no map");
        VERIFY_CONTAINS(errorOf("a.npz", archive, {.array = "name"}), "'<U1'");
        QCOMPARE(cellsOf("a.npz", zip({{"goal_maps.npy", npy("|u1", "(1, 2)", "\1\0"s)},
                                       {"map_designs.npy", npy("|u1", "(1, 2)", "\1\1"s)}})),
                 "..");
    }

    void refusesAnArrayThatLiesAboutItsSize()
    {
        const std::string huge = npy("|u1", "(9000, 9000)", "");
        VERIFY_CONTAINS(errorOf("a.npy", huge), "past the limit");
        VERIFY_CONTAINS(errorOf("a.npz", zip({{"a.npy", huge}})), "past the limit");
        VERIFY_CONTAINS(errorOf("a.npy", npy("|u1", "(2, 2)", "abc")), "cut off");
        VERIFY_CONTAINS(errorOf("a.npy", npy("|u1", "(0, 2)", "")), "holds no map");
        VERIFY_CONTAINS(errorOf("a.npy", npy("|u1", "(2, 2, 1, 2)", "abcdefgh")), "holds no map");
    }

    void refusesAnArchiveThatInflatesWithoutBound()
    {
        const std::string zeros(1 << 20, '\0');
        VERIFY_CONTAINS(errorOf("a.npz", zip({{"a.npy", npy("|u1", "(2, 2)", zeros)}})), "too long");

        const auto statingSize = [&](const std::string& shape, std::uint32_t values) {
            std::string archive = zip({{"a.npy", npy("|u1", shape, zeros)}});
            const std::uint32_t size = npy("|u1", shape, "").size() + values;
            std::memcpy(&archive[archive.rfind("PK\1\2") + 24], &size, sizeof size);
            return archive;
        };
        VERIFY_CONTAINS(errorOf("a.npz", statingSize("(2, 2)", 4)), "does not match its stated size");
        VERIFY_CONTAINS(errorOf("a.npz", statingSize("(4000, 1000, 1000)", 4'000'000'000)),
                        "inflates past the limit");
    }

    void readsAGridHoweverItIsSaved()
    {
        for (const char* grid :
             {"1 0 1\n0 1 1\n", "1,0,1\n0,1,1\n", "1, 0, 1,\n0, 1, 1,\n", "1;0;0,5\n;;\n0;1;1\n",
              "0,5 0,0 1,0\n0,0 1,0 1,0\n", "\"1\",\"0\",\"0,5\"\n\"0\",\"1\",\"1\"\n", "101\n011\n",
              "True,False,True\nFALSE,TRUE,TRUE\n", "# 2 by 3\n1.0e+00 0.0e+00 +1\n0 1 1 # the end\n"}) {
            for (const auto& [way, text] : waysToSave(grid)) {
                const MapReading reading = readSample("Größe.CSV", text, {.values = Values::Mask});
                QVERIFY2(drawn(reading.map) == ".#./#..", qPrintable(QString(way) + ": " + grid));
                QVERIFY2(reading.warnings.empty(), qPrintable(QString(way) + ": " + grid));
            }
        }
    }

    void saysWhatItLeavesOutOfAGrid()
    {
        for (const char* grid : {"Floor 2\na,b,c\n1,0,1\n0,1,1\n", ",0,1,2\n0,1,0,1\n1,0,1,1\n"}) {
            QCOMPARE(cellsOf("a.csv", grid), ".#./#..");
            VERIFY_CONTAINS(warningsOf(readSample("a.csv", grid)), "left out");
        }
        VERIFY_CONTAINS(warningsOf(readSample("a.csv", "0,1,2\n1,0,1\n")), "the header that pandas writes");
        QCOMPARE(cellsOf("a.csv", "0,1,2\n1,0,1\n"), ".#.");
    }

    void namesTheLineOfABadGrid()
    {
        VERIFY_CONTAINS(errorOf("a.csv", "1,1,1\n\n1,1"), "line 3: it is cut off: it has 2 values");
        VERIFY_CONTAINS(errorOf("a.csv", "1,1\n1,1,1"), "line 2: it has more than the 2 values");
        VERIFY_CONTAINS(errorOf("a.csv", "1,1,1\n1,O,1"), "line 2: value 2, 'O', is not a number");
        VERIFY_CONTAINS(errorOf("a.csv", "1,about 1,0\n1,1,1"), "line 1: value 2, 'about 1', is not");
        VERIFY_CONTAINS(errorOf("a.csv", "1,1,1\n#N/A,1,1"), "line 2: value 1, '#N/A', is not");
        VERIFY_CONTAINS(errorOf("a.csv", "1,1,1\n1,,1"), "value 2 is empty");
        VERIFY_CONTAINS(errorOf("a.csv", "hello"), "no row of numbers");
        std::string tall = std::string(9000, '1') + '\n';
        for (int row = 1; row < 9000; ++row)
            tall += "x\n";
        VERIFY_CONTAINS(errorOf("a.txt", tall), "9000x9000 is past the limit");
    }
};

static const bool registered = registerSuite<NumberMapTest>();

} // namespace astarscope::test

#include "number_map_test.moc"
