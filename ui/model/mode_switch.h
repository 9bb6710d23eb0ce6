#pragma once

#include <QObject>

#include <utility>

namespace astarscope::ui {

enum class Mode { Search, Train, Compare, Profile };

/// Which screen is in front. The jobs of the others go on.
class ModeSwitch : public QObject {
    Q_OBJECT

public:
    Mode get() const { return m_mode; }

    void set(Mode mode)
    {
        if (mode != m_mode)
            emit changed(std::exchange(m_mode, mode));
    }

signals:
    void changed(Mode old);

private:
    Mode m_mode = Mode::Search;
};

} // namespace astarscope::ui
