#include "tests/support/suite.h"

#include <map>
#include <memory>

namespace astarscope::test {
namespace {

std::map<QString, QObject* (*)()>& suites()
{
    static std::map<QString, QObject* (*)()> all;
    return all;
}

} // namespace

bool registerSuite(const QMetaObject& type, QObject* (*create)())
{
    return suites().emplace(QString(type.className()).section("::", -1), create).second;
}

int runSuites(int argc, char** argv)
{
    const auto run = [](QObject* (*create)(), int count, char** arguments) {
        return QTest::qExec(std::unique_ptr<QObject>(create()).get(), count, arguments) == 0 ? 0 : 1;
    };
    if (argc == 1) {
        int status = 0;
        for (const auto& suite : suites())
            status |= run(suite.second, argc, argv);
        return status;
    }
    if (const auto suite = suites().find(argv[1]); suite != suites().end()) {
        argv[1] = argv[0];
        return run(suite->second, argc - 1, argv + 1);
    }
    qWarning("There is no suite %s. These exist:", argv[1]);
    for (const auto& suite : suites())
        qWarning("  %s", qPrintable(suite.first));
    return 2;
}

} // namespace astarscope::test
