#pragma once

class QWidget;

namespace astarscope::ui {

class Player;
class Session;

/// For searches it has the Live switch. For trainings it goes from epoch to epoch, and is narrow and two
/// rows high.
enum class TransportUse { Searches, Trainings, Replays, Profiles };

/// Play, pause, step and scrub. Its actions() belong in a menu too, where their shortcuts can be found.
QWidget* makeTransportBar(Session& session, Player& player, TransportUse use);

} // namespace astarscope::ui
