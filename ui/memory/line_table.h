#pragma once

#include "ui/model/runs/named_run.h"

#include <QTreeWidget>

namespace astarscope::ui {

class Session;

/// The source lines that hold memory at the cursor, largest first, with two columns for each profile that is
/// compared.
class LineTable : public QTreeWidget {
    Q_OBJECT

public:
    explicit LineTable(const Session& session);

private:
    void refresh();
    void suitColumns(const NamedRuns& compared);
    void setHeadings(const QStringList& headings);

    const Session& m_session;
    QStringList m_headings;
};

} // namespace astarscope::ui
