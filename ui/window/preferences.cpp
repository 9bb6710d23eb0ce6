#include "ui/window/preferences.h"

#include "core/base/errors.h"
#include "core/search/validation.h"
#include "ui/common/wording.h"

#include <QSettings>
#include <QSize>

namespace astarscope::ui {
namespace {

constexpr int formatVersion = 1;

/// The keys of the file, which reading and writing both follow. None may change its meaning.
template <class Stored, class Field>
void forEachField(Stored& preferences, Field field)
{
    auto& settings = preferences.settings;
    field("search/engines", settings.engines);
    field("search/costs", settings.costs);
    field("search/moves", settings.moves);
    field("search/g_ratio", settings.gRatio);
    field("search/max_steps", settings.maxSteps);
    field("search/backward", settings.backward);
    field("search/device", settings.device);
    field("search/budget_bytes", settings.budget);

    auto& training = settings.training;
    field("training/data", training.data);
    field("training/folder", training.folder);
    field("training/encoder", training.recipe.encoder);
    field("training/batch_size", training.recipe.batchSize);
    field("training/optimiser", training.recipe.optimiser);
    field("training/rate", training.recipe.rate);
    field("training/horizon", training.recipe.horizon);
    field("training/epochs", training.epochs);
    field("training/seed", training.seed);
    field("training/tmax", training.tmax);
    field("training/retain_graph", training.retainGraph);
    field("training/empty_cache", training.emptyCache);
    field("training/invert", training.reading.invert);
    field("training/threshold", training.reading.threshold);
    field("training/resize", training.reading.resize);
    field("training/unknown_is_free", training.reading.unknownIsFree);

    auto& figure = preferences.figure;
    field("export/width_mm", figure.widthMm);
    field("export/height_mm", figure.heightMm);
    field("export/line_width_pt", figure.lineWidthPt);
    field("export/dpi", figure.dotsPerInch);
    field("view/history", figure.layers.history);
    field("view/frontier", figure.layers.frontier);
    field("view/path", figure.layers.path);
    field("view/field", figure.layers.field);
    field("view/log_steps", figure.scales.logSteps);
    field("view/log_memory", figure.scales.logMemory);
    field("view/theme", preferences.theme);
    field("view/live", preferences.prefersLive);

    field("window/recent", preferences.recent);
    field("window/geometry", preferences.geometry);
    field("window/docks", preferences.docks);
}

template <class Value>
QVariant encode(const Value& value)
{
    if constexpr (requires { value.has_value(); })
        return value ? encode(*value) : QString();
    else if constexpr (std::is_enum_v<Value>)
        return textOf(nameOf(value));
    else if constexpr (std::is_same_v<Value, std::string>)
        return fromPath(value);
    else if constexpr (std::is_same_v<Value, GridSize>)
        return QSize(value.width, value.height);
    else if constexpr (std::is_same_v<Value, std::int64_t>)
        return qlonglong{value};
    else
        return value;
}

template <class Value>
std::optional<Value> decode(QVariant stored)
{
    if constexpr (requires { Value().has_value(); })
        return stored == QVariant(QString()) ? Value() : decode<typename Value::value_type>(stored);
    else if constexpr (std::is_enum_v<Value>)
        return enumNamed<Value>(stored.toString().toStdString());
    else if constexpr (std::is_same_v<Value, std::string>)
        return toPath(stored.toString()).string();
    else if constexpr (std::is_same_v<Value, GridSize>)
        return GridSize{stored.toSize().width(), stored.toSize().height()};
    else
        return stored.convert(QMetaType::fromType<Value>()) ? std::optional(stored.value<Value>())
                                                            : std::nullopt;
}

bool areAccepted(const SearchOptions& options)
{
    try {
        checkOptions(options);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

Preferences Preferences::read(const QString& file)
{
    Preferences preferences;
    const QSettings store(file, QSettings::IniFormat);
    forEachField(preferences, [&]<class Value>(const char* key, Value& value) {
        if (store.contains(key))
            value = decode<Value>(store.value(key)).value_or(value);
    });
    // The fields cannot show these, so nobody would see why every search fails.
    Settings& settings = preferences.settings;
    if (!areAccepted({.gRatio = settings.gRatio}))
        settings.gRatio = Settings().gRatio;
    if (!areAccepted({.maxSteps = settings.maxSteps}))
        settings.maxSteps.reset();
    return preferences;
}

void Preferences::write(const QString& file) const
{
    QSettings store(file, QSettings::IniFormat);
    store.setValue("version", std::max(formatVersion, store.value("version").toInt()));
    forEachField(*this, [&](const char* key, const auto& value) { store.setValue(key, encode(value)); });
}

} // namespace astarscope::ui
