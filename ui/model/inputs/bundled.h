#pragma once

#include "core/formats/map_file.h"
#include "core/runs/run.h"
#include "core/training/dataset.h"
#include "ui/model/inputs/problem.h"

#include <QStringList>

// What is built into the program, so that a new user has something to look at.
namespace astarscope::ui {

constexpr auto sampleFolder = ":/maps";
constexpr auto exampleMap = ":/maps/rooms.png";
constexpr auto examplePicture = ":/maps/terrain/terrain_0000.png";

/// With the problem that its folder states, if it is a picture of a data set.
struct AnyMap : MapReading {
    std::optional<Endpoints> ends;
    std::vector<std::int32_t> demonstration;
};

/// Like listMaps() and readMap(), but for the sample maps too.
QStringList listAnyMaps(const QString& folder);
AnyMap readAnyMap(const QString& path, const MapOptions& options = {});

std::shared_ptr<const NamedModel> bundledModel();
std::shared_ptr<const NamedModel> bundledPictureModel();

/// "before" or "after": app/python/examples/unrolled_search.py, as the profiler recorded it.
std::shared_ptr<Run> bundledProfile(const QString& name);

/// The maps of a training that has no data of its own.
Dataset exampleDataset();

} // namespace astarscope::ui
