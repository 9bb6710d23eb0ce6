#include "ui/widgets/headline_board.h"

#include "ui/common/wording.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text_box.h"

#include <QPainter>
#include <QPushButton>

namespace astarscope::ui {
namespace {

constexpr int gap = 26;
constexpr int captionGap = 6;
constexpr int iconRoom = 28;

struct Fonts {
    explicit Fonts(const QFont& base)
        : name(scaled(base, 1.1, QFont::Bold)), value(scaled(base, 1.4, QFont::Bold)), caption(base)
    {
    }

    QFont name;
    QFont value;
    QFont caption;
};

int widthOf(const QString& text, const QFont& font)
{
    return QFontMetrics(font).horizontalAdvance(text);
}

} // namespace

class HeadlineBoard::RowButton final : public QAbstractButton {
public:
    RowButton(HeadlineBoard& board, int index) : offer(new QPushButton), m_board(board), m_index(index)
    {
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
        setFixedHeight(QFontMetrics(Fonts(font()).value).height() + 12);
        offer->setFocusPolicy(Qt::TabFocus);
        makeRow(this, {.margins = {0, 0, 8, 0}})->addWidget(offer, 0, Qt::AlignRight);
        connect(this, &QAbstractButton::clicked, &board, [&board, index] { emit board.chosen(index); });
        connect(offer, &QPushButton::clicked, &board, [&board, index] { emit board.offerAccepted(index); });
    }

    QPushButton* const offer;

private:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const Row& row = m_board.m_rows.at(m_index);
        const std::vector<int>& widths = m_board.m_widths;
        const Colours& theme = colours();
        const QColor ownColour = row.colour ? theme.ofRun(*row.colour) : QColor(theme.muted);
        QPainter painter(this);
        painter.fillRect(rect(), row.isSelected ? theme.tinted(ownColour) : QColor(theme.panel));
        painter.fillRect(0, 0, row.isSelected || underMouse() ? 5 : 2, height(), ownColour);
        if (hasFocus()) {
            painter.setPen(QPen(QColor(theme.text), 1, Qt::DashLine));
            painter.drawRect(rect().adjusted(0, 0, -1, -1));
        }

        const Fonts fonts(font());
        const int baseline = (height() + QFontMetrics(fonts.value).capHeight()) / 2;
        const auto write = [&](int x, const QString& text, const QFont& textFont, const QColor& ink) {
            painter.setFont(textFont);
            painter.setPen(ink);
            painter.drawText(x, baseline, text);
            return x + widthOf(text, textFont);
        };
        int x = 16;
        const int nameEnd =
            write(x, fittedText(row.name, fonts.name, widths[0] - gap + 2), fonts.name, ownColour);
        if (row.isPinned)
            iconOf(icons::pin).paint(&painter, {nameEnd + 4, height() / 2 - 7, 15, 15});
        x += widths[0];
        iconOf(row.headline.tone).paint(&painter, {x, height() / 2 - 11, 22, 22});
        write(x + iconRoom, row.headline.outcome.toUpper(), fonts.name, theme.of(row.headline.tone));
        x += widths[1];
        const int end = offer->isVisible() ? offer->x() : width();
        for (std::size_t index = 0; index < row.headline.figures.size() && x + widths[index + 2] - gap < end;
             x += widths[index++ + 2]) {
            const KeyFigure& figure = row.headline.figures[index];
            write(write(x, figure.value, fonts.value, theme.text) + captionGap, figure.caption, fonts.caption,
                  theme.muted);
        }
    }

    HeadlineBoard& m_board;
    int m_index;
};

HeadlineBoard::HeadlineBoard()
{
    makeColumn(this, {.margins = {0, 0, 0, 5}, .spacing = 1});
    hide();
}

void HeadlineBoard::setRows(std::vector<Row> rows)
{
    if (rows == m_rows)
        return;
    // While figures run, columns only widen, so that they hold still.
    if (!std::ranges::equal(rows, m_rows, {}, &Row::name, &Row::name) ||
        std::ranges::none_of(rows, [](const Row& row) { return row.headline.tone == Tone::Busy; }))
        m_widths.clear();
    m_rows = std::move(rows);
    widenColumns();
    while (m_buttons.size() < m_rows.size())
        layout()->addWidget(m_buttons.emplace_back(new RowButton(*this, static_cast<int>(m_buttons.size()))));
    for (std::size_t index = 0; index < m_buttons.size(); ++index) {
        RowButton& button = *m_buttons[index];
        button.setVisible(index < m_rows.size());
        if (index >= m_rows.size())
            continue;
        const Row& row = m_rows[index];
        button.setObjectName(row.name);
        button.setAccessibleName(row.name + ": " + row.headline.outcome);
        button.setAccessibleDescription(row.headline.sentence);
        button.setToolTip(toolTipOf(row.headline.sentence));
        button.offer->setText(row.offer);
        button.offer->setVisible(!row.offer.isEmpty());
        button.update();
    }
    setVisible(!m_rows.empty());
}

void HeadlineBoard::widenColumns()
{
    const Fonts fonts(font());
    const auto widen = [this](std::size_t column, int width) {
        m_widths.resize(std::max(m_widths.size(), column + 1));
        m_widths[column] = std::max(m_widths[column], width + gap);
    };
    for (const Row& row : m_rows) {
        widen(0, std::min(widthOf(row.name, fonts.name), 16 * fontMetrics().height()));
        widen(1, iconRoom + widthOf(row.headline.outcome.toUpper(), fonts.name));
        for (std::size_t index = 0; index < row.headline.figures.size(); ++index) {
            const KeyFigure& figure = row.headline.figures[index];
            widen(index + 2,
                  widthOf(figure.value, fonts.value) + captionGap + widthOf(figure.caption, fonts.caption));
        }
    }
}

} // namespace astarscope::ui
