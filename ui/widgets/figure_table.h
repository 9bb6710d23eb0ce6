#pragma once

#include <QTreeWidget>

namespace astarscope::ui {

/// A read-only table of named figures, rewritten in place so that it does not flicker. It is as high as its
/// rows.
class FigureTable : public QTreeWidget {
    Q_OBJECT

public:
    struct Row {
        QStringList columns; ///< A row with only a name is a heading.
        QString help;
        QColor swatch;
    };

    explicit FigureTable(int columns);

    void setRows(const std::vector<Row>& rows);
};

} // namespace astarscope::ui
