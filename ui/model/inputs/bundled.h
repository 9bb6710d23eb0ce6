#pragma once

#include "core/formats/map_file.h"
#include "core/maps/dataset.h"
#include "core/records/run.h"
#include "ui/model/inputs/problem.h"

#include <QStringList>

// What is built into the program, so that a new user has something to look at.
namespace astarscope::ui {

constexpr auto sampleFolder = ":/maps";
constexpr auto exampleMap = ":/maps/rooms.png";
constexpr auto examplePicture = ":/maps/terrain/terrain_0000.png";
constexpr auto unetResource = ":/resources/unet.safetensors";
constexpr auto guideResource = ":/resources/guide.safetensors";
constexpr auto terrainResource = ":/resources/terrain.safetensors";

/// Like listMaps(), readMapOrStatedProblem() and readModel(), but for what is built in too.
QStringList listAnyMaps(const QString& folder);
MapReading readAnyMap(const QString& path, const MapOptions& options = {});
Model readAnyModel(const QString& path);

std::shared_ptr<const NamedModel> bundledModel(const QString& resource);

/// "before" or "after": app/python/examples/unrolled_search.py, as the profiler recorded it.
std::shared_ptr<Run> bundledProfile(const QString& name);

/// The maps of a training that has no data of its own.
Dataset exampleDataset();
/// Those of a comparison: rooms, mazes and traps that no bundled model has seen.
Dataset comparisonExample();
/// The last part of its path, or else what stands for the example's.
QString titleOfData(std::string path);

} // namespace astarscope::ui
