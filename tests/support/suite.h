#pragma once

#include <QTest>

#include <exception>

namespace astarscope::test {

/// Adds a Qt Test class to its executable, which holds many so that linking stays quick.
bool registerSuite(const QMetaObject& type, QObject* (*create)());

template <class Suite>
bool registerSuite()
{
    return registerSuite(Suite::staticMetaObject, []() -> QObject* { return new Suite; });
}

/// Runs the suite that the first argument names, passing the rest to Qt Test; or all, with no arguments.
int runSuites(int argc, char** argv);

/// The message of the Error that `action` throws. Empty if it throws nothing.
template <class Error, class Action>
QString messageOf(Action&& action)
{
    try {
        std::forward<Action>(action)();
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace astarscope::test

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& searchedText = (text);                                                                \
        QVERIFY2(searchedText.contains(part),                                                                \
                 qPrintable("\"" + searchedText.left(600) + "\" lacks \"" + (part) + "\""));                 \
    } while (false)

#define VERIFY_AT_MOST(value, limit)                                                                         \
    do {                                                                                                     \
        const auto measured = static_cast<double>(value);                                                    \
        const auto allowed = static_cast<double>(limit);                                                     \
        QVERIFY2(measured <= allowed,                                                                        \
                 qPrintable(QString(#value " is %1, above %2").arg(measured).arg(allowed)));                 \
    } while (false)
