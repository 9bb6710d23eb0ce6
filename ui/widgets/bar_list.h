#pragma once

#include <QWidget>

namespace astarscope::ui {

/// Named amounts, each over a bar of its share.
class BarList : public QWidget {
    Q_OBJECT

public:
    struct Bar {
        QString name;
        QString amount;
        double share = 0;
        QColor colour;

        friend bool operator==(const Bar&, const Bar&) = default;
    };

    void setBars(std::vector<Bar> bars);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int pitch() const { return fontMetrics().height() + 12; }

    std::vector<Bar> m_bars;
};

} // namespace astarscope::ui
