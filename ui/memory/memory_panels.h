#pragma once

class QWidget;

namespace astarscope::ui {

class Session;

/// Who holds the focused run's memory at the cursor, and in which blocks. Its figures and statistics are
/// folded away.
QWidget* makeMemoryPanel(const Session& session);

/// The segments and blocks of the snapshot in focus, at the cursor and in the colours of their lines.
QWidget* makeSnapshotPanel(const Session& session);

/// The source lines that hold memory at the cursor, largest first, with two columns for each profile that is
/// compared.
QWidget* makeLineTable(const Session& session);

} // namespace astarscope::ui
