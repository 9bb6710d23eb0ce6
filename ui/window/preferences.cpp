#include "ui/window/preferences.h"

#include "core/base/errors.h"
#include "core/formats/maps/reading_settings.h"
#include "core/search/search_settings.h"
#include "core/training/training_settings.h"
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
    field("search/backward", settings.backward);
    field("search/device", settings.device);
    field("search/budget_bytes", settings.budget);

    auto& training = settings.training;
    field("training/data", training.data);
    field("training/folder", training.folder);

    field("compare/data", preferences.comparison.data);
    field("compare/split", preferences.comparison.split);
    field("compare/moves", preferences.comparison.moves);
    field("compare/limit", preferences.comparison.limit);
    field("compare/models", preferences.comparison.models);

    auto& figure = preferences.figure;
    field("export/width_mm", figure.widthMm);
    field("export/height_mm", figure.heightMm);
    field("export/line_width_pt", figure.lineWidthPt);
    field("export/font_size_pt", figure.fontSizePt);
    field("export/dpi", figure.dotsPerInch);
    field("view/history", figure.layers.history);
    field("view/frontier", figure.layers.frontier);
    field("view/path", figure.layers.path);
    field("view/picture", figure.layers.picture);
    field("view/demonstration", figure.layers.demonstration);
    field("view/coarse_graph", figure.layers.coarseGraph);
    field("view/field", figure.layers.field);
    field("view/log_steps", figure.scales.logSteps);
    field("view/log_memory", figure.scales.logMemory);
    field("view/theme", preferences.theme);
    field("view/live", preferences.prefersLive);

    field("window/recent", preferences.recent);
    field("window/geometry", preferences.geometry);
    field("window/docks", preferences.panels[0]);
    field("window/train_docks", preferences.panels[1]);
    field("window/compare_docks", preferences.panels[2]);
    field("window/profile_docks", preferences.panels[3]);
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
    else if constexpr (std::is_same_v<Value, std::int64_t>)
        return qlonglong{value};
    else
        return value;
}

template <class Value>
std::optional<Value> decode(const QVariant& stored)
{
    if constexpr (requires { Value().has_value(); })
        return stored == QVariant(QString()) ? Value() : decode<typename Value::value_type>(stored);
    else if constexpr (std::is_enum_v<Value>)
        return enumNamed<Value>(stored.toString().toStdString());
    else if constexpr (std::is_same_v<Value, std::string>)
        return toPath(stored.toString()).string();
    else if (QVariant value = stored; value.convert(QMetaType::fromType<Value>()))
        return value.value<Value>();
    else
        return std::nullopt;
}

/// Each name is followed by its path.
template <>
QVariant encode(const std::vector<ModelChoice>& value)
{
    QStringList parts;
    for (const ModelChoice& model : value) {
        if (!model.path.empty())
            parts << textOf(model.name) << fromPath(model.path);
    }
    return parts;
}

template <>
std::optional<std::vector<ModelChoice>> decode(const QVariant& stored)
{
    const QStringList parts = stored.toStringList();
    std::vector<ModelChoice> models;
    for (qsizetype index = 0; index + 1 < parts.size(); index += 2)
        models.push_back({parts[index].toStdString(), toPath(parts[index + 1])});
    return models;
}

/// The same for the settings that the core describes.
template <class Stored, class Visit>
void forEachSetting(Stored& preferences, Visit visit)
{
    auto& settings = preferences.settings;
    const auto visitAll = [&](const QString& group, const std::vector<Setting>& table, auto& values) {
        for (const Setting& setting : table) {
            if (setting.key != "engine")
                visit(group + textOf(setting.key).replace('-', '_'), setting, values);
        }
    };
    visitAll("search/", searchSettings().settings(), settings.search);
    visitAll("training/", trainingSettings().settings(), settings.training.values);
    visitAll("training/", readingSettings().settings(), settings.training.reading);
    visitAll("compare/", readingSettings().settings(), preferences.comparison.reading);
}

/// Release 0.1 had other names and forms for a few, and one set of search settings for both screens.
QString storedText(const QSettings& store, const QString& key)
{
    const QVariant stored = store.value(key);
    if (stored.typeId() == QMetaType::QSize)
        return textOf(GridSize{stored.toSize().width(), stored.toSize().height()});
    if (stored.isValid())
        return stored.toString();
    if (key == "training/unknown")
        return store.value("training/unknown_is_free").toBool() ? "free" : "";
    return store.value(key == "training/lr" ? "training/rate" : "search/" + key.section('/', 1)).toString();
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
    forEachSetting(preferences, [&](const QString& key, const Setting& setting, SettingValues& values) {
        try {
            choose(values, setting, storedText(store, key).toStdString());
        } catch (const InputError&) {
            values.erase(setting.key);
        }
    });
    return preferences;
}

void Preferences::write(const QString& file) const
{
    QSettings store(file, QSettings::IniFormat);
    store.setValue("version", std::max(formatVersion, store.value("version").toInt()));
    forEachField(*this, [&](const char* key, const auto& value) { store.setValue(key, encode(value)); });
    forEachSetting(*this, [&](const QString& key, const Setting& setting, const SettingValues& values) {
        store.setValue(key, values.contains(setting.key) ? textOf(values.at(setting.key)) : "");
    });
}

} // namespace astarscope::ui
