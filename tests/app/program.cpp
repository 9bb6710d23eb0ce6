#include "tests/app/program.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QProcess>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace astarscope::test {

QJsonValue Finished::operator[](const char* key) const
{
    return QJsonDocument::fromJson(out.toUtf8())[key];
}

Finished runProgram(const Sandbox& folder, const QString& arguments, const Fault& fault)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    environment.insert("CUDA_VISIBLE_DEVICES", "-1");
    const QString place = QFileInfo(folder.path()).canonicalFilePath();
    if (fault.at > 0) {
        environment.insert("LD_PRELOAD", FAULT_SHIM);
        environment.insert("ASAN_OPTIONS", "verify_asan_link_order=0");
        environment.insert("FAULT_FOLDER", place);
        environment.insert("FAULT", fault.kind);
        environment.insert("FAULT_AT", QString::number(fault.at));
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder.path());
    process.start(ASTARSCOPE_EXECUTABLE, QProcess::splitCommand(arguments));
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError(),
            QFile::remove(place + ".struck")};
}

std::int64_t peakBytesOf(const Sandbox& folder, const QString& arguments)
{
    const std::string command = QString("cd '%1' && exec '%2' %3 >/dev/null 2>&1")
                                    .arg(folder.path(), ASTARSCOPE_EXECUTABLE, arguments)
                                    .toStdString();
    const pid_t child = fork(); // After a vfork, the child's peak would start from this process's.
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
        _exit(1);
    }
    int status = -1;
    rusage usage{};
    return child > 0 && wait4(child, &status, 0, &usage) == child && status == 0 ? usage.ru_maxrss * 1024 : 0;
}

} // namespace astarscope::test
