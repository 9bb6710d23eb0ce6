#include "core/storage/output_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <sys/resource.h>

#include <csignal>

namespace astarscope::test {
namespace {

/// While it lives, no file can grow past a few bytes, as on a full disk.
auto fillTheDisk()
{
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tight{16, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    return qScopeGuard([before] { setrlimit(RLIMIT_FSIZE, &before); });
}

} // namespace

class OutputFileTest : public QObject {
    Q_OBJECT

private slots:
    void replacesAFileOnlyWhenComplete()
    {
        const Sandbox folder;
        OutputFile file(folder.write("a", "old"));
        file.write("new");
        QCOMPARE(folder.read("a"), "old");
        file.commit();
        QCOMPARE(folder.read("a"), "new");
        QCOMPARE(folder.fileNames(), QStringList{"a"});
    }

    void refusesASecondWriterAndTakesOverFromADeadOne()
    {
        const Sandbox folder;
        folder.write("a.part", "left by a crash");
        OutputFile file(folder / "a");
        file.write("new");
        VERIFY_CONTAINS(messageOf<FileError>([&] { writeFile(folder / "a", "other"); }), "another job");
        file.publish();
        VERIFY_CONTAINS(messageOf<FileError>([&] { writeFile(folder / "a", "other"); }), "another job");
        file.commit();
        QCOMPARE(folder.read("a"), "new");
        QCOMPARE(folder.fileNames(), QStringList{"a"});
        QVERIFY(!isBeingWritten(folder / "a"));
    }

    void aFullDiskLeavesTheOldFileAlone()
    {
        const Sandbox folder;
        const auto path = folder.write("a", "old");
        const QString message = messageOf<FileError>([&] {
            const auto restore = fillTheDisk();
            writeFile(path, std::string(100, 'x'));
        });
        VERIFY_CONTAINS(message, "cannot write " + folder.path() + "/a");
        QCOMPARE(folder.read("a"), "old");
        QCOMPARE(folder.fileNames(), QStringList{"a"});
    }

    void writesThroughALink()
    {
        const Sandbox folder;
        create_symlink(folder.write("real", "old"), folder / "link");
        writeFile(folder / "link", "new");
        QVERIFY(is_symlink(folder / "link"));
        QCOMPARE(folder.read("real"), "new");
    }

    void namesAPathThatCannotBeWritten()
    {
        const Sandbox folder;
        VERIFY_CONTAINS(messageOf<FileError>([&] { writeFile(folder / "absent/a", "x"); }),
                        "absent/a: No such file");
        VERIFY_CONTAINS(messageOf<FileError>([&] { writeFile(folder / "", "x"); }), "Is a directory");
    }
};

static const bool registered = registerSuite<OutputFileTest>();

} // namespace astarscope::test

#include "output_file_test.moc"
