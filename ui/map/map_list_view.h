#pragma once

#include <QListView>

namespace astarscope::ui {

class FileOpener;
class JobControl;
class MapDocument;
class MapList;

/// The open folder's maps. A click or Return opens one.
class MapListView : public QListView {
    Q_OBJECT

public:
    MapListView(MapDocument& document, MapList& maps, JobControl& jobs, FileOpener& files);
};

} // namespace astarscope::ui
