#pragma once

#include "ui/common/headline.h"

#include <QWidget>

#include <optional>

namespace astarscope::ui {

/// Headlines in rows, with their figures large and in columns.
class HeadlineBoard : public QWidget {
    Q_OBJECT

public:
    struct Row {
        QString name;
        std::optional<int> colour;
        Headline headline;
        bool isSelected = false;
        bool isPinned = false;
        QString offer; ///< The text of its button, if it has one.

        friend bool operator==(const Row&, const Row&) = default;
    };

    HeadlineBoard();

    /// Without any, it takes no room.
    void setRows(std::vector<Row> rows);
    const std::vector<Row>& rows() const { return m_rows; }

signals:
    void chosen(int row);
    void offerAccepted(int row);

private:
    class RowButton;

    void widenColumns();

    std::vector<Row> m_rows;
    std::vector<RowButton*> m_buttons;
    std::vector<int> m_widths; ///< Of the name, the outcome and each figure.
};

} // namespace astarscope::ui
