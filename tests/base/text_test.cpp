#include "core/base/errors.h"
#include "core/base/text.h"
#include "tests/support/suite.h"

namespace astarscope::test {

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void readsMemorySizes()
    {
        QCOMPARE(parseBytes("512MiB"), 512 << 20);
        QCOMPARE(parseBytes(" 8 gb "), 8'000'000'000);
        QCOMPARE(parseBytes("1.5G"), 3 << 29);
        QCOMPARE(parseBytes("4096"), 4096);
        for (const char* bad : {"", "MiB", "12 parsecs", "1,5GB", "-1GB", "0", "nan", "inf", "9999999TB"})
            QVERIFY2(!messageOf<InputError>([&] { parseBytes(bad); }).isEmpty(), bad);
    }

    void writesNumbersForPeople()
    {
        QCOMPARE(formatBytes(0), "0 B");
        QCOMPARE(formatBytes(320'000), "313 KiB");
        QCOMPARE(formatBytes((1 << 20) - 1), "1 MiB");
        QCOMPARE(formatBytes(2'420'000), "2.31 MiB");
        QCOMPARE(groupDigits(-1'234'567), "-1,234,567");
        QCOMPARE(groupDigits(-123), "-123");
        QCOMPARE(counted(1, "step") + counted(1000, "map"), "1 step1,000 maps");
    }

    void readsPointsAndSizes()
    {
        QVERIFY(parsePoint("12, 40") == (Point{12, 40}));
        QVERIFY(parseGridSize("400X200") == (GridSize{400, 200}));
        for (const char* bad : {"12", "1,2,3", "1.5,2", "4294967297,0"})
            VERIFY_CONTAINS(messageOf<InputError>([&] { parsePoint(bad); }), "X,Y");
        VERIFY_CONTAINS(messageOf<InputError>([] { parseGridSize("8001x8000"); }), "64,000,000");
        VERIFY_CONTAINS(messageOf<InputError>([] { parseGridSize("0x5"); }), "no cells");
    }
};

static const bool registered = registerSuite<TextTest>();

} // namespace astarscope::test

#include "text_test.moc"
