#pragma once

#include <QTreeWidget>

namespace astarscope::ui {

class JobControl;
class SettingsStore;

/// The runs' OOMs, splits, retries and cache releases. Choosing one moves the cursor there, and opens it to
/// its detail and its remedies.
class EventList : public QTreeWidget {
    Q_OBJECT

public:
    EventList(JobControl& jobs, const SettingsStore& settings);

signals:
    void countChanged(int count);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Row {
        int run;
        int id;
        std::size_t event;
        QString runName;

        friend bool operator==(const Row&, const Row&) = default;
    };

    void refresh();
    void choose(QTreeWidgetItem* item);
    QWidget* makeDetail(const Row& row);
    void fitDetail();

    JobControl& m_jobs;
    const SettingsStore& m_settings;
    std::vector<Row> m_rows;
    QTreeWidgetItem* m_detail = nullptr;
};

} // namespace astarscope::ui
