#include "ui/widgets/figure_table.h"

#include "ui/common/wording.h"

#include <QHeaderView>
#include <QScrollBar>

namespace astarscope::ui {

FigureTable::FigureTable(int columns)
{
    setColumnCount(columns);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::NoFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setUniformRowHeights(true);
    setMinimumWidth(1);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    if (columns == 2)
        header()->setSectionResizeMode(0, QHeaderView::Stretch);
}

void FigureTable::setRows(const std::vector<Row>& rows)
{
    while (std::cmp_greater(topLevelItemCount(), rows.size()))
        delete topLevelItem(topLevelItemCount() - 1);
    for (int index = 0; std::cmp_less(index, rows.size()); ++index) {
        const Row& row = rows[index];
        QTreeWidgetItem* const item =
            index < topLevelItemCount() ? topLevelItem(index) : new QTreeWidgetItem(this);
        const bool isHeading = row.columns.size() == 1;
        QFont nameFont = font();
        nameFont.setBold(isHeading);
        item->setFont(0, nameFont);
        item->setFirstColumnSpanned(isHeading);
        item->setData(0, Qt::DecorationRole, row.swatch.isValid() ? QVariant(row.swatch) : QVariant());
        for (int column = 0; column < columnCount(); ++column) {
            item->setText(column, row.columns.value(column));
            item->setToolTip(column, row.help.isEmpty() ? QString() : toolTipOf(row.help));
            item->setTextAlignment(column, Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
        }
    }
    const int chrome =
        isHeaderHidden() ? 0 : header()->sizeHint().height() + horizontalScrollBar()->sizeHint().height();
    setFixedHeight(chrome + topLevelItemCount() * std::max(sizeHintForRow(0), 0) + 2);
}

} // namespace astarscope::ui
