#include "ui/map/data_view.h"

#include "core/training/data_overview.h"
#include "ui/common/wording.h"
#include "ui/map/map_picture.h"
#include "ui/model/inputs/training_data.h"
#include "ui/widgets/bar_list.h"
#include "ui/widgets/forms.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text_box.h"

#include <QLabel>
#include <QListWidget>
#include <QPainter>

namespace astarscope::ui {
namespace {

class SampleGrid final : public QWidget {
public:
    explicit SampleGrid(const DataPreview& preview) : m_preview(preview)
    {
        setObjectName("samples");
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

private:
    static constexpr double margin = 9;

    void paintEvent(QPaintEvent* /*event*/) override
    {
        if (!m_preview.overview() || m_preview.overview()->samples.empty())
            return;
        const std::vector<DataOverview::Sample>& samples = m_preview.overview()->samples;
        const auto count = static_cast<int>(samples.size());
        const GridSize size = samples.front().map.size;
        const double caption = fontMetrics().height() + 2 * margin;
        const auto cellWidthIn = [&](int columns) {
            const int rows = (count + columns - 1) / columns;
            return std::min((1.0 * width() / columns - 2 * margin) / size.width,
                            (1.0 * height() / rows - caption) / size.height);
        };
        int columns = 1;
        for (int more = 2; more <= count; ++more)
            columns = cellWidthIn(more) > cellWidthIn(columns) ? more : columns;

        const QSizeF room = QSizeF(size.width, size.height) * std::max(cellWidthIn(columns), 0.01);
        const double left = (width() - columns * (room.width() + 2 * margin)) / 2 + margin;
        QPainter painter(this);
        for (int index = 0; index < count; ++index) {
            const int row = index / columns;
            paintSample(painter, samples[index],
                        {QPointF(left + index % columns * (room.width() + 2 * margin),
                                 margin + row * (room.height() + caption)),
                         room});
        }
    }

    void paintSample(QPainter& painter, const DataOverview::Sample& sample, const QRectF& room) const
    {
        const Placement placement =
            Placement::fitting(sample.map.size, room, devicePixelRatioF(), Placement::Cells::AnySize);
        paintScene(painter, {.map = &sample.map, .endpoints = sample.ends, .colours = &colours()}, placement,
                   placement.rect(), devicePixelRatioF());
        const double half =
            placement.cellWidth < 6 ? std::max(1.0, 0.6 * placement.cellWidth) : 0.3 * placement.cellWidth;
        for (const std::int32_t cell : sample.target)
            painter.fillRect(QRectF(placement.centreOf(sample.map.size.pointAt(cell)), QSizeF(0, 0))
                                 .adjusted(-half, -half, half, half),
                             colours().path);
        painter.setPen(colours().muted);
        painter.drawText(
            QRectF(room.left(), placement.rect().bottom() + 3, room.width(), fontMetrics().height()),
            Qt::AlignHCenter, fittedText(textOf(sample.name), font(), room.width()));
    }

    const DataPreview& m_preview;
};

class DataView final : public QWidget {
public:
    explicit DataView(const DataPreview& preview) : m_preview(preview)
    {
        m_summary->setObjectName("dataSummary");
        m_skipped->setObjectName("skipped");
        m_skipped->setAccessibleName("What was skipped");
        m_skipped->setIconSize({16, 16});
        m_skipped->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        makeColumn(m_content, {},
                   {inRow({m_split[0], m_split[1], m_split[2]}, 28),
                    withRole("heading", makeNote("Sample problems, with the paths to learn")),
                    {m_samples, 1},
                    m_skippedHeading,
                    m_skipped});
        makeColumn(this, {.margins = {16, 12, 16, 8}}, {m_summary, {m_content, 1}})
            ->setAlignment(m_summary, Qt::AlignTop);
        connect(&preview, &DataPreview::changed, this, &DataView::refresh);
        refresh();
    }

private:
    void refresh()
    {
        const DataOverview* const data = m_preview.overview().get();
        m_content->setVisible(data != nullptr);
        m_summary->setFont(data ? scaled(font(), 1.4, QFont::Bold) : font());
        if (!data)
            return m_summary->setText(m_preview.error().isEmpty() ? "Reading the data…"
                                                                  : capitalised(m_preview.error()));

        const std::int64_t maps = data->train + data->validation + data->test;
        m_summary->setText(textOf(data->summary()));
        const std::array parts{std::pair{"Training", data->train}, std::pair{"Validation", data->validation},
                               std::pair{"Test", data->test}};
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const auto& [name, count] = parts.at(index);
            m_split.at(index)->setBars(
                {{name, textOf(groupDigits(count)),
                  static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(maps, 1)),
                  colours().accent}});
        }

        m_skipped->clear();
        for (const auto& [tone, notes] :
             {std::pair{Tone::Failure, &data->skipped}, std::pair{Tone::Warning, &data->warnings}}) {
            for (const std::string& note : *notes) {
                auto* const item = new QListWidgetItem(iconOf(tone), textOf(note), m_skipped);
                item->setToolTip(toolTipOf(item->text()));
            }
        }
        m_skippedHeading->setText(data->warnings.empty()  ? "Skipped"
                                  : data->skipped.empty() ? "Warnings"
                                                          : "Skipped, and warnings");
        m_skippedHeading->setVisible(m_skipped->count() > 0);
        m_skipped->setVisible(m_skipped->count() > 0);
        m_skipped->setFixedHeight(
            std::min(m_skipped->count(), 5) * std::max(m_skipped->sizeHintForRow(0), 0) + 4);
        m_samples->update();
    }

    const DataPreview& m_preview;
    QLabel* m_summary = makeNote();
    QWidget* m_content = new QWidget;
    std::array<BarList*, 3> m_split{new BarList, new BarList, new BarList};
    QWidget* m_samples = new SampleGrid(m_preview);
    QLabel* m_skippedHeading = withRole("heading", makeNote());
    QListWidget* m_skipped = new QListWidget;
};

} // namespace

QWidget* makeDataView(const DataPreview& preview)
{
    return new DataView(preview);
}

} // namespace astarscope::ui
