#pragma once

#include "core/search/search.h"

#include <QWidget>

namespace astarscope::ui {

class MapDocument;
class Notices;
class SettingsStore;

/// What defines a search: its ends and its settings.
class SearchPanel : public QWidget {
    Q_OBJECT

public:
    SearchPanel(SettingsStore& settings, MapDocument& document, Notices& notices);

private:
    QWidget* makeEndField(Point Endpoints::*end);

    MapDocument& m_document;
    Notices& m_notices;
};

} // namespace astarscope::ui
