#pragma once

#include <QListWidget>

#include <optional>

namespace astarscope::ui {

class Player;
class Session;

/// The runs' OOMs, splits, retries and cache releases. Choosing one moves the cursor and the focus there.
class EventList : public QListWidget {
    Q_OBJECT

public:
    EventList(Session& session, Player& player);

signals:
    void remediesWanted(int run, QPoint globalPosition);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Row {
        int run;
        std::int32_t position;
        std::optional<std::size_t> detail;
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
