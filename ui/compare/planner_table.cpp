#include "ui/compare/compare_panels.h"

#include "ui/common/wording.h"
#include "ui/model/comparison/compare_control.h"
#include "ui/model/comparison/standings.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/eliding_label.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text_box.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QTreeWidget>

namespace astarscope::ui {
namespace {

constexpr int colourRole = Qt::UserRole;
constexpr int padding = 6;

/// A name in its planner's colour, or a mean with its interval in small print.
class ScoreCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const double width =
            sizeOfText(partsOf(index).first, boldOf(option)).width() + widestInterval(option, index);
        return {std::min(qCeil(width) + 2 * padding, 18 * option.fontMetrics.height()),
                option.fontMetrics.height() + 6};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Colours& theme = colours();
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, theme.selection);
        painter->fillRect(option.rect.adjusted(0, 0, 0, 1 - option.rect.height()), theme.grid);
        const auto [mean, interval] = partsOf(index);
        const QRect room = option.rect.adjusted(padding, 0, -padding, 0);
        const int baseline = room.center().y() + option.fontMetrics.capHeight() / 2 + 2;
        const bool isName = index.column() == 0;
        painter->setFont(isName || !interval.isEmpty() ? boldOf(option) : option.font);
        painter->setPen(isName ? theme.ofRun(index.data(colourRole).toInt()) : QColor(theme.text));
        if (isName)
            return painter->drawText(room.left(), baseline,
                                     fittedText(mean, painter->font(), room.width() + 2));

        // The means line up, before the longest interval of the column.
        const double edge = room.right() - widestInterval(option, index);
        painter->drawText(QPointF(edge - sizeOfText(mean, painter->font()).width(), baseline), mean);
        painter->setFont(smallOf(option));
        painter->setPen(theme.muted);
        painter->drawText(QPointF(edge, baseline), interval);
    }

private:
    static QFont boldOf(const QStyleOptionViewItem& option) { return scaled(option.font, 1, QFont::Bold); }
    static QFont smallOf(const QStyleOptionViewItem& option) { return scaled(option.font, 0.85); }

    static double widestInterval(const QStyleOptionViewItem& option, const QModelIndex& index)
    {
        double widest = 0;
        const QFont font = smallOf(option);
        for (int row = 0; row < index.model()->rowCount(); ++row)
            widest = std::max(widest, sizeOfText(partsOf(index.siblingAtRow(row)).second, font).width());
        return widest;
    }

    /// "3.4 (3.1 to 3.8)" gives "3.4" and " 3.1–3.8".
    static std::pair<QString, QString> partsOf(const QModelIndex& index)
    {
        const QString text = index.data().toString();
        if (index.column() == 0 || !text.endsWith(')'))
            return {text, {}};
        QString interval = text.section('(', 1).chopped(1);
        if (interval.section(" to ", 0, 0) == interval.section(" to ", 1)) // As plain A*'s against itself.
            return {text.section(" (", 0, 0), " "};
        return {text.section(" (", 0, 0),
                ' ' + (text.contains('-') ? interval : interval.replace(" to ", "–"))};
    }
};

class PlannerTableView final : public QWidget {
public:
    explicit PlannerTableView(CompareControl& control) : m_control(control)
    {
        m_view->setObjectName("planners");
        m_view->setAccessibleName("Planners");
        m_view->setItemDelegate(new ScoreCells(m_view));
        m_view->setRootIsDecorated(false);
        m_view->setUniformRowHeights(true);
        m_view->header()->setStretchLastSection(false);
        m_view->header()->setSectionsMovable(false);
        m_view->header()->setSectionResizeMode(QHeaderView::Fixed);

        makeColumn(this, {.margins = {4, 3, 6, 0}, .spacing = 0}, {makeHeading(), m_view});

        connect(m_view, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            if (item)
                m_control.setPlanner(m_table.planners.at(m_view->indexOfTopLevelItem(item)));
        });
        connect(&control, &CompareControl::resultChanged, this, &PlannerTableView::refresh);
        connect(&control, &CompareControl::renamed, this, &PlannerTableView::refresh);
        connect(&control, &CompareControl::plannerChanged, this, &PlannerTableView::markPlanner);
    }

private:
    QLayout* makeHeading()
    {
        m_description->setObjectName("compared");
        QBoxLayout* const row =
            makeRow(nullptr, {.margins = {padding, 0, 0, 0}, .spacing = 12}, {{m_description, 1}});
        const auto addSwitch = [&](const QString& text, const QString& help, bool TableChoices::*member) {
            row->addWidget(makeCheckBox(text, help, [this, member](bool isOn) {
                m_choices.*member = isOn;
                refresh();
            }));
        };
        addSwitch("Every weight", "A row for each point of weighted A*'s curve.",
                  &TableChoices::hasEveryWeight);
        addSwitch("Differences", "Each planner's scores less the first one's, on the same draws of maps.",
                  &TableChoices::showsDifferences);

        auto* const menu = new QMenu("Copy", this);
        for (const auto& [text, format] :
             {std::pair{"&Markdown", TableFormat::Markdown}, std::pair{"&LaTeX", TableFormat::Latex},
              std::pair{"Plain &Text", TableFormat::Text}}) {
            menu->addAction(text, this, [this, chosen = format] {
                QGuiApplication::clipboard()->setText(QString::fromStdString(written(m_table.cells, chosen)));
            });
        }
        menu->menuAction()->setToolTip("Copy the table as it stands here.");
        menu->setIcon(iconOf(icons::copy));
        row->addWidget(makeButton(menu->menuAction(), "button"));
        return row;
    }

    void refresh()
    {
        constexpr int mostRows = 7; // The others scroll, or the plot would have no room.
        if (!m_control.result())
            return;
        m_table = tableOfPlanners(*m_control.result(), m_choices);
        m_description->setText(m_control.description());
        const QSignalBlocker blocker(m_view);
        m_view->clear();
        m_view->setColumnCount(static_cast<int>(m_table.cells.front().size()));
        for (std::size_t row = 0; row < m_table.cells.size(); ++row) {
            QTreeWidgetItem* const item = row == 0 ? m_view->headerItem() : new QTreeWidgetItem(m_view);
            for (int column = 0; column < m_view->columnCount(); ++column) {
                const QString text = textOf(m_table.cells[row][column]);
                // The unit or the second word goes under the first, where the figures are narrower than the
                // heading.
                const bool isNarrow = row == 0 && column > 0 && !m_table.cells.back()[column].ends_with(')');
                item->setText(column, isNarrow ? QString(text).replace(' ', '\n') : text);
                item->setTextAlignment(column,
                                       Qt::AlignBottom | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
            }
            if (row > 0)
                item->setData(0, colourRole, colourOfPlanner(*m_control.result(), m_table.planners[row - 1]));
        }
        spreadColumns();
        m_view->setFixedHeight(m_view->header()->sizeHint().height() + 10 +
                               std::min(m_view->topLevelItemCount(), mostRows) * m_view->sizeHintForRow(0));
        setFixedHeight(layout()->sizeHint().height());
        markPlanner();
    }

    void spreadColumns()
    {
        constexpr int scrollBar = 24; // With the margins.
        QHeaderView& header = *m_view->header();
        header.resizeSections(QHeaderView::ResizeToContents);
        const int spare = std::clamp((width() - scrollBar - header.length()) / header.count(), 0,
                                     3 * fontMetrics().height());
        for (int column = 0; column < header.count(); ++column)
            header.resizeSection(column, header.sectionSize(column) + spare);
    }

    void resizeEvent(QResizeEvent* /*event*/) override { spreadColumns(); }

    void markPlanner()
    {
        const QSignalBlocker blocker(m_view);
        m_view->setCurrentItem(m_view->topLevelItem(static_cast<int>(
            std::ranges::find(m_table.planners, m_control.planner()) - m_table.planners.begin())));
    }

    CompareControl& m_control;
    TableChoices m_choices;
    PlannerTable m_table;
    ElidingLabel* m_description = new ElidingLabel(QPalette::PlaceholderText);
    QTreeWidget* m_view = new QTreeWidget;
};

} // namespace

QWidget* makePlannerTable(CompareControl& control)
{
    return new PlannerTableView(control);
}

} // namespace astarscope::ui
