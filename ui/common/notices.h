#pragma once

#include <QObject>

#include <functional>

namespace astarscope::ui {

/// What any part of the window has to tell the user, or to ask.
class Notices : public QObject {
    Q_OBJECT

public:
    /// Calls `proceed` at once if there is nothing to lose, and otherwise leaves that to whoever hears
    /// asked().
    void confirm(const QString& whatIsLost, const std::function<void()>& proceed)
    {
        if (whatIsLost.isEmpty())
            proceed();
        else
            emit asked(whatIsLost, proceed);
    }

signals:
    void failed(const QString& message);
    void warned(const QStringList& warnings);
    void saved(const QString& path);
    void asked(const QString& whatIsLost, const std::function<void()>& proceed);

    /// A job's device failed. Once the settings name another, `retry` takes the job up again.
    void deviceFailed(const QString& message, const std::function<void()>& retry);
};

} // namespace astarscope::ui
