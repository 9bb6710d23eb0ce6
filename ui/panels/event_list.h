#pragma once

#include <QListWidget>

namespace astarscope::ui {

class Player;
class Session;

/// The runs' OOMs, retries and cache releases. Choosing one moves the cursor and the focus there.
class EventList : public QListWidget {
    Q_OBJECT

public:
    EventList(Session& session, Player& player);

private:
    struct Row {
        int run;
        std::int32_t position;
        bool isFatal;
        QString text;

        friend bool operator==(const Row&, const Row&) = default;
    };

    void refresh();
    void jumpTo(const QModelIndex& index);

    Session& m_session;
    Player& m_player;
    std::vector<Row> m_rows;
};

} // namespace astarscope::ui
